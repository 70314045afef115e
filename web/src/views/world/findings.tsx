// What an audit has found, for a world and a project alike.
import type { Schema } from "../../api.ts";
import { baseName, number, sentence, words } from "../../format.ts";
import { Card, type Progress } from "../../ui/card.tsx";
import { Figure } from "../../ui/figure.tsx";
import { Table } from "../../ui/table.tsx";

const MOST_KINDS = 6;
const MOST_PROBLEMS = 500;

export function FindingCounts({ counts }: { counts: Record<string, number> }) {
  const commonest = Object.entries(counts).sort(([, a], [, b]) => b - a);
  return (
    <>
      {commonest.slice(0, MOST_KINDS).map(([kind, n]) => (
        <Figure name={sentence(words(kind))} value={number(n)} />
      ))}
    </>
  );
}

export function FindingItems({ findings }: { findings: Schema<"AuditFinding">[] }) {
  return (
    <>
      {findings.map(({ kind, severity, message, advice, allowed }) => (
        <li>
          <span class={allowed || severity === "note" ? "badge faint" : "badge bad"}>{words(kind)}</span> {sentence(message)}.{" "}
          {advice && <span class="faint">{sentence(advice)}.</span>}
        </li>
      ))}
    </>
  );
}

export function FileProblems({
  title,
  problems,
  progress,
}: {
  title: string;
  problems: Schema<"AuditProblem">[];
  progress: Progress;
}) {
  if (problems.length === 0) return null;
  const note = problems.length > MOST_PROBLEMS && `The worst ${MOST_PROBLEMS} of ${number(problems.length)}.`;
  return (
    <Card wide title={title} note={note} progress={progress}>
      <Table
        rows={problems.slice(0, MOST_PROBLEMS)}
        columns={[
          {
            title: "Place",
            cell: ({ file, line }) => (
              <code title={file}>
                {baseName(file)}:{line}
              </code>
            ),
          },
          {
            title: "Problem",
            cell: ({ kind, message, stops_boot }) => (
              <>
                <span class={stops_boot ? "badge bad" : "badge faint"}>{stops_boot ? "stops the boot" : words(kind)}</span>{" "}
                {message}
              </>
            ),
          },
        ]}
      />
    </Card>
  );
}
