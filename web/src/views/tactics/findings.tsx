// What a player who tries will notice, and a replay of it.
import { update, useKey } from "../../address.ts";
import type { Schema } from "../../api.ts";
import { Card, type Progress } from "../../ui/card.tsx";
import { Toggle } from "../../ui/controls.tsx";
import { Remarks } from "../../ui/notes.tsx";
import { Player } from "../fight/player.tsx";

type Finding = Schema<"TacticsFinding">;

const TONES: Record<Finding["kind"], string> = { lock: "bad", stall: "bad", dominant: "warn", trap: "warn", needless: "faint" };

const keyOf = ({ kind, creature, action }: Finding) => `${kind} ${creature} ${action}`;

interface Props {
  fight: Schema<"TacticsFight">;
  progress: Progress;
}

function useWatched(findings: Finding[]): Finding | undefined {
  const [wanted] = useKey("finding", "");
  const watchable = findings.filter(({ replay }) => replay);
  return watchable.find((finding) => keyOf(finding) === wanted) ?? watchable[0];
}

export function Findings({ fight: { findings, undecided }, progress }: Props) {
  const watched = useWatched(findings);
  const absent = Object.keys(TONES).filter((kind) => !undecided.includes(kind) && !findings.some((found) => found.kind === kind));
  return (
    <Card title="Findings" note={findings.length > 1 && "The gravest first."} progress={progress}>
      <ul class="scroll tactics">
        {findings.map((finding) => (
          <li>
            <span class={`badge ${TONES[finding.kind]}`}>{finding.kind}</span>
            <span>{finding.message}</span>
            {finding.replay && (
              <Toggle
                label="Replay"
                value={finding === watched}
                onChange={() => update({ finding: keyOf(finding), step: undefined })}
              />
            )}
          </li>
        ))}
      </ul>
      <Remarks
        lines={[
          absent.length > 0 ? `Ruled out: ${absent.join(", ")}.` : "",
          undecided.length > 0 ? `Not found, and not ruled out: ${undecided.join(", ")}.` : "",
        ]}
      />
    </Card>
  );
}

export function FindingReplay({ fight: { findings, level }, progress }: Props) {
  const watched = useWatched(findings);
  if (!watched) return null;
  const { kind, action, replay, yaml } = watched;
  return (
    <Card wide title="Replay" note={`The first rounds of the ${kind}${action && ` with ${action}`}.`} progress={progress}>
      <Player events={replay} level={level} />
      {yaml && (
        <details class="notes">
          <summary>The lists that carry it out</summary>
          <pre class="yaml">{yaml}</pre>
        </details>
      )}
    </Card>
  );
}
