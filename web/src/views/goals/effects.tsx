// The diff: what the sliders and drafts do, against the saved rules.
import type { Schema } from "../../api.ts";
import { useBench } from "../../bench.ts";
import { count, percent, points, signed } from "../../format.ts";
import { useJob } from "../../job.ts";
import { Card, type Progress } from "../../ui/card.tsx";
import { Table } from "../../ui/table.tsx";

const MOST_FIGHTS = 8;

function modeSummary({ modes, compared, moved }: Schema<"ModeShift">): string {
  return `${modes.length > 0 ? `In ${modes.join(", ")}` : "Without a mode"}, ${moved || "none"} of ${count(compared, "fight")} moved.`;
}

export function Effects({ after }: { after: Progress }) {
  const { setup } = useBench();
  const answer = useJob("diff", { set: {}, new: { set: setup.set }, margin: 0.01 }, { after, rough: { fights: 200 } });
  const { rules = [], fights = [], modes = [] } = answer.data ?? {};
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
    </Card>
  );
}
