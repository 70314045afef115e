// The diff: what the sliders and drafts do, against the saved rules.
import type { Schema } from "../../api.ts";
import { useBench } from "../../bench.ts";
import { count, percent, points, signed } from "../../format.ts";
import { useJob } from "../../job.ts";
import { Card, type Progress } from "../../ui/card.tsx";
import { LeftOut } from "../../ui/notes.tsx";
import { Table } from "../../ui/table.tsx";

const MOST_FIGHTS = 8;

function modeSummary({ modes, compared, moved, unreachable }: Schema<"ModeShift">): string {
  const outcome = unreachable
    ? "no fight depends on them"
    : `${moved || "none"} of the ${count(compared, "fight")} compared moved`;
  return `${modes.length > 0 ? `In ${modes.join(", ")}` : "Without a mode"}, ${outcome}.`;
}

export function Effects({ after }: { after: Progress }) {
  const { setup } = useBench();
  const answer = useJob("diff", { set: {}, new: { set: setup.set }, margin: 0.01 }, { after, rough: { fights: 200 } });
  const { rules = [], fights = [], modes = [], not_compared = [], bound = 0 } = answer.data ?? {};
  return (
    <Card wide title="What the unsaved changes do" note={modes.map(modeSummary).join(" ")} progress={answer}>
      <div class="effects">
        <Table
          rows={rules}
          columns={[
            { title: "Rule", cell: ({ path }) => <code>{path}</code> },
            { title: "Saved", cell: (change) => change.old },
            { title: "Now", cell: (change) => <strong>{change.new ?? change.kind}</strong> },
          ]}
        />
        <Table
          rows={fights.filter(({ moved }) => moved).slice(0, MOST_FIGHTS)}
          columns={[
            {
              title: "Fights that moved most",
              cell: ({ fight, modes }) => (
                <>
                  <code>{fight}</code>{" "}
                  {modes.map((mode) => (
                    <span class="badge faint">{mode}</span>
                  ))}
                </>
              ),
            },
            { title: "Level", numeric: true, cell: ({ level }) => level },
            { title: "Win", numeric: true, cell: (shift) => `${percent(shift.old.win)} → ${percent(shift.new.win)}` },
            { title: "Change", numeric: true, cell: ({ change }) => <strong>{signed(change.win, points)}</strong> },
            { title: "Rounds", numeric: true, cell: ({ change }) => signed(change.rounds, (n) => n.toFixed(1)) },
          ]}
        />
      </div>
      <p class="faint hint">
        {bound > 1e-9 &&
          `In a fight that did not move, the chance to win changed by at most ${points(Math.ceil(bound * 1000) / 1000)}. `}
        {not_compared.length > 0 &&
          `Within reach, and not wholly compared: ${not_compared.map(({ kind, name }) => `${kind} ${name}`).join(", ")}.`}
      </p>
      <LeftOut omissions={answer.data?.left_out} />
    </Card>
  );
}
