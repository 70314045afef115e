// Charts over levels, for the Levels view and for reports.
import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import type { Schema } from "../../api.ts";
import { heat } from "../../charts/heat.ts";
import { chancePoint, lines } from "../../charts/lines.ts";
import type { Answer, Comparison } from "../../job.ts";
import { levelOffset, parseSides, type Member } from "../../sides.ts";
import type { Progress } from "../../ui/card.tsx";
import { Chart } from "../../ui/chart.tsx";
import { LeftOut, playText, Remarks } from "../../ui/notes.tsx";

type Sweep = Schema<"SweepResult">;
type LevelTable = Schema<"TableResult">;

interface MeasureProps {
  measure: "win" | "rounds";
  answer: Comparison<Sweep>;
  bands?: Schema<"LevelBand">[];
}

export function byLevel(measure: MeasureProps["measure"], now: Sweep, saved?: Sweep, bands: Schema<"LevelBand">[] = []) {
  const pointsOf = (sweep: Sweep) =>
    sweep.rows.map((row) =>
      measure === "win" ? chancePoint(row.level, row.win, row.margin) : { x: row.level, y: row.rounds.mean },
    );
  return lines({
    x: "level",
    y: measure,
    ...(measure === "win" && { percent: true, domain: [0, 1] as [number, number] }),
    bands: bands.filter((band) => band.measure === measure).map(({ goal, level, low, high }) => ({ goal, x: level, low, high })),
    series: [{ label: measure, points: pointsOf(now), saved: saved && pointsOf(saved) }],
  });
}

const playOf = (sweep?: Sweep) => playText(sweep?.rows.find((row) => row.at_least) ?? sweep?.rows[0]);

export function MeasureByLevel({ measure, answer, bands }: MeasureProps) {
  const { data, saved } = answer;
  const goals = [...new Set(bands?.filter((band) => band.measure === measure).map((band) => band.goal))];
  const drawing = useMemo(() => data && byLevel(measure, data, saved, bands), [measure, data, saved, bands]);
  const note =
    goals.length > 0 ? `The band is the goal ${goals.join(", ")}.` : measure === "win" ? "For the left side." : "The mean.";
  return (
    <Chart title={measure === "win" ? "Win chance by level" : "Rounds by level"} note={note} drawing={drawing} progress={answer}>
      {measure === "win" && <Remarks lines={[playOf(data)]} />}
      {measure === "win" && <LeftOut omissions={data?.left_out} />}
    </Chart>
  );
}

/** An axis in a side's own levels if they all stand equally far from the fight's, and otherwise in the fight's. */
function levelAxis(side: string, members: Member[]) {
  const [offset, ...others] = new Set(members.map(({ level }) => levelOffset(level)));
  return offset === undefined || others.length > 0
    ? { label: `fight's level, for the ${side} side`, offset: 0 }
    : { label: `${side} side's level`, offset };
}

export function LevelMatrix({ answer, wide }: { answer: Answer<Sweep>; wide?: boolean }) {
  const { data } = answer;
  const drawing = useMemo(() => {
    if (!data) return undefined;
    const { left, stages } = parseSides(data.fight);
    const [x, y] = [levelAxis("right", stages.flat()), levelAxis("left", left)];
    const cells = data.rows.map(({ level, foe_level = level, win, margin }) => ({
      x: foe_level + x.offset,
      y: level + y.offset,
      p: win,
      margin,
    }));
    return heat({ x: x.label, y: y.label, measure: "win", cells, diverging: true });
  }, [data]);
  return (
    <Chart
      wide={wide}
      title="Level against level"
      note="The chance to win, in percent. The first strike is shared unless it is chosen."
      drawing={drawing}
      progress={answer}
      height={300}
    >
      <Remarks lines={[playOf(data)]} />
    </Chart>
  );
}

/** The stats that change with level in any of some tables, or else all of them. Hit points come first. */
export function statNames(tables: LevelTable[]): string[] {
  const names = [
    ...new Set(tables.flatMap(({ rows }) => rows[0]?.stat_order.filter((name) => !rows[0]?.stats[name]?.symbols) ?? [])),
  ];
  const changing = names.filter((name) =>
    tables.some(({ rows }) => rows.some((row) => row.stats[name]?.mean !== rows[0]?.stats[name]?.mean)),
  );
  return (changing.length > 0 ? changing : names).toSorted((a, b) => Number(b === "hp") - Number(a === "hp"));
}

interface CurvesProps {
  title: string;
  stat: string;
  tables: LevelTable[];
  saved?: LevelTable[];
  controls?: ComponentChildren;
  progress?: Progress;
}

export function StatCurves({ stat, tables, saved, ...card }: CurvesProps) {
  const pointsOf = (table?: LevelTable) =>
    table?.rows.flatMap(({ level, stats: { [stat]: value } }) =>
      value ? { x: level, y: value.mean, low: value.min, high: value.max } : [],
    );
  const each = tables
    .map((table) => ({
      label: table.rows[0]?.name ?? table.creature,
      points: pointsOf(table) ?? [],
      saved: pointsOf(saved?.find(({ creature }) => creature === table.creature)),
    }))
    .filter(({ points }) => points.length > 0);
  // Creatures with the same curve share a line, or one would hide the others.
  const alike = Map.groupBy(each, ({ points, saved }) => JSON.stringify([points, saved]));
  const series = [...alike.values()].map((group) => ({ ...group[0], label: group.map(({ label }) => label).join(", ") }));
  // The tables come in a new array at every render, so their content is what tells a change.
  const content = JSON.stringify(series);
  const drawing = useMemo(() => lines({ x: "level", y: stat, series: JSON.parse(content) }), [stat, content]);
  return <Chart {...card} note={`The mean ${stat}, with any range that it rolls shaded.`} drawing={drawing} />;
}
