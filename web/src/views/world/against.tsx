// A world against a side: the chance to win, by creature and by zone.
import * as Plot from "@observablehq/plot";
import { useMemo } from "preact/hooks";
import type { Schema } from "../../api.ts";
import { across, colour, percentTick, upward } from "../../charts/lines.ts";
import { chance, percent } from "../../format.ts";
import { Card, type Progress } from "../../ui/card.tsx";
import { Chart, type Drawing } from "../../ui/chart.tsx";
import { Meter } from "../../ui/controls.tsx";
import { CSVButton, Table, type Column } from "../../ui/table.tsx";
import { winLevel, type Against, type Mob } from "./mobs.tsx";
import { scatter, type Spot } from "./spots.ts";

const VERDICTS = [
  { label: "beaten", colour: colour(0), symbol: "circle" },
  { label: "not beaten", colour: colour(1), symbol: "triangle" },
];

function winsByLevel(mobs: Mob[], { share }: Against, chosen?: Mob): Drawing {
  const fought = mobs.filter(({ win }) => win !== undefined);
  return {
    rows: fought.map(({ id, name, zone, level, win, win_level }) => ({ id, name, zone, level, win, win_level })),
    legend: VERDICTS,
    options: {
      x: across("the creature's level"),
      y: { ...upward(null), domain: [0, 1], ticks: 5, tickFormat: percentTick },
      ...scatter(fought, chosen, {
        y: ({ win = NaN }) => win,
        grain: 0.01,
        look: ({ win = 0 }) => VERDICTS[win >= share ? 0 : 1],
        describe: ({ win = 0, win_margin }) => `win ${chance(win, win_margin)}`,
        line: Plot.ruleY([share], { stroke: "var(--edge)" }),
      }),
    },
  };
}

interface ChartProps {
  mobs: Mob[];
  against: Against;
  chosen?: Mob;
  progress: Progress;
  onChoose: (mob: Mob) => void;
}

export function WinChart({ mobs, against, chosen, progress, onChoose }: ChartProps) {
  const drawing = useMemo(() => winsByLevel(mobs, against, chosen), [mobs, against, chosen]);
  return (
    <Chart
      title="Chance to win by creature"
      note={`For ${against.side}.`}
      drawing={drawing}
      height={340}
      progress={progress}
      onPick={(spot: Spot<Mob>) => onChoose(spot.one)}
    />
  );
}

export function Showing({ mob, against }: { mob: Mob; against: Against }) {
  const level = mob.win_note ? "" : winLevel(against, mob.win_level);
  return (
    <p>
      {mob.win !== undefined && (
        <>
          {against.side} beats it <strong>{chance(mob.win, mob.win_margin)}</strong> of the time.{" "}
        </>
      )}
      {level && `The level at which that side first wins ${percent(against.share, 0)}: ${level}.`}
      {mob.win_note && `${against.side} could not fight it: ${mob.win_note}`}
    </p>
  );
}

interface ZonesProps {
  result: Schema<"AuditResult">;
  chosen: string;
  onChoose: (zone: string) => void;
  progress: Progress;
}

type Levels = Pick<Schema<"AuditZone">, "win_level" | "clear_level">;

const LAST = Number.MAX_SAFE_INTEGER;

export const easiestFirst = (a: Levels, b: Levels) =>
  (a.win_level ?? LAST) - (b.win_level ?? LAST) || (a.clear_level ?? LAST) - (b.clear_level ?? LAST);

/** The levels by which a side has beaten half of a place, and all of it. */
export const clearingColumns = (against: Against): Column<Levels>[] => [
  { title: "Beats half from level", numeric: true, cell: ({ win_level }) => winLevel(against, win_level) },
  { title: "All from level", numeric: true, cell: ({ clear_level }) => winLevel(against, clear_level) },
];

export function Zones({ result: { zones, against }, chosen, onChoose, progress }: ZonesProps) {
  const rows = zones.filter(({ win, win_level, unbeaten }) => (win ?? win_level ?? unbeaten) !== undefined).sort(easiestFirst);
  if (!against || rows.length === 0) return null;
  const values = () =>
    rows.map(({ number, name, creatures, win, win_level, clear_level, unbeaten = 0 }) => ({
      zone: number,
      ...{ name, creatures, win, win_level, clear_level, unbeaten },
    }));
  return (
    <Card
      wide
      title="Zones"
      note={`Easiest first for ${against.side}. Choose one to see only its creatures.`}
      progress={progress}
      tools={<CSVButton title="Zones" rows={values} />}
    >
      <Table
        rows={rows}
        chosen={rows.find(({ number }) => String(number) === chosen)}
        onChoose={({ number }) => onChoose(String(number) === chosen ? "" : String(number))}
        columns={[
          { title: "Zone", cell: ({ number, name }) => `${number} ${name}` },
          { title: "Creatures", numeric: true, cell: ({ creatures }) => creatures },
          {
            title: "Median win",
            numeric: true,
            cell: ({ win }) =>
              win !== undefined && (
                <>
                  {percent(win)} <Meter share={win} colour={colour(0)} />
                </>
              ),
          },
          ...clearingColumns(against),
          { title: "Unbeaten", numeric: true, cell: ({ unbeaten }) => unbeaten },
        ]}
      />
    </Card>
  );
}
