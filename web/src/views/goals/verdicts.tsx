// How the goals stand, for the Goals view and for reports.
import { useMemo } from "preact/hooks";
import type { Schema } from "../../api.ts";
import { lines } from "../../charts/lines.ts";
import { count, number, percent, words } from "../../format.ts";
import type { Comparison } from "../../job.ts";
import { Card, type Progress } from "../../ui/card.tsx";
import { Chart } from "../../ui/chart.tsx";
import { LeftOut } from "../../ui/notes.tsx";
import { Table } from "../../ui/table.tsx";

type Goal = Schema<"CheckedGoal">;
type Band = Schema<"CheckedBand">;

const BADGES = {
  met: ["good", "✓ met"],
  too_close: ["faint", "≈ too close"],
  unproved: ["faint", "? unproved"],
  missed: ["bad", "✗ missed"],
  absent: ["faint", "absent"],
};

export function Verdict({ verdict }: { verdict: keyof typeof BADGES }) {
  const [tone, text] = BADGES[verdict];
  return <span class={`badge ${tone}`}>{text}</span>;
}

/** A goal that only a search stands behind is not close to its band: it is unproved. */
function verdictOf({ verdict, bands }: Goal): keyof typeof BADGES {
  const unsure = bands.flatMap(({ readings }) => readings).filter((reading) => reading.verdict === "too_close");
  return verdict === "too_close" && unsure.every(({ unproved }) => unproved) ? "unproved" : verdict;
}

const FORBIDDEN = ["lock", "stall", "dominant", "needless", "trap"];

const short = (value: number) => (Number.isInteger(value) ? String(value) : String(Number(value.toPrecision(5))));

/** A band in a phrase: its worst miss, or else the range that it reads. */
function summary({ measure, readings, percent: isShare }: Band): string {
  const show = isShare ? percent : number;
  const end = (value: number) => (isShare ? `${short(value * 100)}%` : short(value));
  const misses = readings.filter(({ verdict }) => verdict === "missed").sort((a, b) => Math.abs(b.off) - Math.abs(a.off));
  const [worst] = misses;
  if (FORBIDDEN.includes(measure)) return worst?.findings?.join(" ") ?? `no ${measure} found`;
  const least = readings.some(({ at_least }) => at_least) && measure === "win" ? "at least " : "";
  if (worst) {
    const where = worst.level === undefined ? "" : ` at level ${worst.level}`;
    const limit = worst.off > 0 ? `above ${end(worst.high ?? 0)}` : `below ${end(worst.low ?? 0)}`;
    return `${words(measure)} is ${least}${show(worst.value)}${where}, ${limit}${misses.length > 1 ? ` (${count(misses.length, "level")} miss)` : ""}`;
  }
  const values = readings.map(({ value }) => value);
  return `${words(measure)} ${least}${[...new Set([show(Math.min(...values)), show(Math.max(...values))])].join(" to ")}`;
}

interface ListProps {
  answer: Comparison<Schema<"CheckResult">>;
  chosen?: string;
  onChoose?: (name: string) => void;
}

export function GoalList({ answer, chosen, onChoose }: ListProps) {
  const goals = answer.data?.goals ?? [];
  const was = (goal: Goal) =>
    answer.busy
      ? undefined
      : answer.saved?.goals.find(({ name, verdict }) => name === goal.name && verdict !== goal.verdict)?.verdict;
  const met = goals.filter(({ verdict }) => verdict === "met").length;
  return (
    <Card
      wide
      title="Goals"
      note={answer.data && !answer.rough ? `${met} of ${goals.length} met.` : answer.busy && "Working out the verdicts…"}
      progress={answer}
    >
      <table class="goals">
        <tbody>
          {goals.map((goal) => (
            <tr aria-selected={onChoose && goal.name === chosen} onClick={() => onChoose?.(goal.name)}>
              <td>
                <Verdict verdict={verdictOf(goal)} />
              </td>
              <td title={goal.doc}>{onChoose ? <button>{goal.name}</button> : <strong>{goal.name}</strong>}</td>
              <td>
                <code class="faint">{goal.fight ?? goal.value}</code>{" "}
                {goal.play && <span class="badge faint">{goal.play} play</span>}{" "}
                {goal.modes.map((mode) => (
                  <span class="badge faint">{mode}</span>
                ))}
              </td>
              <td class={goal.ok ? "readings" : "readings bad"}>
                {goal.bands
                  .filter((band) => goal.ok || band.verdict === "missed")
                  .map(summary)
                  .join("; ")}
              </td>
              <td class="number faint">{was(goal) && `saved: ${words(was(goal) ?? "")}`}</td>
            </tr>
          ))}
        </tbody>
      </table>
      <LeftOut omissions={answer.data?.left_out} />
    </Card>
  );
}

interface ChartProps {
  goal: string;
  band: Band;
  saved?: Band;
  wide?: boolean;
  progress?: Progress;
}

export function BandChart({ goal, band, saved, ...card }: ChartProps) {
  const drawing = useMemo(() => {
    const pointsOf = (readings: Band["readings"]) => readings.map(({ level = 0, value }) => ({ x: level, y: value }));
    const marked = pointsOf(band.readings.filter(({ verdict }) => verdict === "missed"));
    return lines({
      x: "level",
      y: band.measure,
      percent: band.percent,
      domain: band.percent && band.readings.every(({ value }) => value >= 0 && value <= 1) ? [0, 1] : undefined,
      marks: "missed",
      bands: band.readings.map(({ level = 0, low, high }) => ({ x: level, low, high })),
      series: [{ label: words(band.measure), points: pointsOf(band.readings), saved: saved && pointsOf(saved.readings), marked }],
    });
  }, [band, saved]);
  return <Chart {...card} title={`${goal}: ${words(band.measure)}`} drawing={drawing} height={200} />;
}

export function Warnings({ warnings }: { warnings: Schema<"Warning">[] }) {
  return warnings.length === 0 ? null : (
    <Card wide title="Likely mistakes">
      <Table
        rows={warnings}
        columns={[
          {
            title: "Place",
            cell: ({ file, line }) => (
              <code>
                {file}:{line}
              </code>
            ),
          },
          { title: "Warning", cell: ({ message }) => message },
        ]}
      />
    </Card>
  );
}
