// What each stat of one creature is worth in the current fight.
import { useMemo } from "preact/hooks";
import { useChoice } from "../../address.ts";
import type { Schema } from "../../api.ts";
import { amountBars, barsHeight } from "../../charts/bars.ts";
import { chancePoint, colour, lines } from "../../charts/lines.ts";
import { number, percent, points, signed } from "../../format.ts";
import { useComparison, useJob, type Comparison } from "../../job.ts";
import { useMatchup } from "../../matchup.tsx";
import { Chart } from "../../ui/chart.tsx";
import { Select } from "../../ui/controls.tsx";

type Result = Schema<"WeightsResult">;
type Weight = Schema<"StatWeight">;

const show = (stat: Weight) => (stat.percent ? (value: number) => percent(value, 0) : number);

export function Weights() {
  const { request, level, complete } = useMatchup();
  const sides = complete ? { ...request, level } : undefined;
  // One fight is enough to learn who is in it, groups included.
  const roll = useJob("fight", sides && { ...sides, fights: 1, set: {} });
  const first = roll.data?.stages[0];
  const names = [first?.left, first?.right].flatMap(
    (side) => side?.creatures.map(({ stat_block }) => stat_block.id ?? stat_block.name) ?? [],
  );
  const [of, setOf] = useChoice("of", names);
  const weighed = useComparison("weights", sides && of ? { ...sides, of, margin: 0.01 } : undefined, 100);
  const answer = { ...weighed, error: roll.error ?? weighed.error, busy: roll.busy || weighed.busy };
  const stats = answer.data?.stats.filter((stat) => !stat.idle).map((stat) => stat.name) ?? [];
  const [stat, setStat] = useChoice("weigh", stats);
  return (
    <>
      <WeightBars answer={answer} picker={<Select label="Of" choices={[...new Set(names)]} value={of} onChange={setOf} />} />
      <WeightCurve
        answer={answer}
        name={stat}
        picker={<Select label="Stat" choices={stats.toSorted()} value={stat} onChange={setStat} />}
      />
    </>
  );
}

interface Props {
  answer: Comparison<Result>;
  picker?: preact.ComponentChildren;
}

export function WeightBars({ answer, picker }: Props) {
  const { data, saved } = answer;
  const drawing = useMemo(() => {
    const gain = (stat?: Weight) => stat && (data?.side === "right" ? -stat.worth.win : stat.worth.win);
    const amounts = data?.stats
      .filter((stat) => !stat.idle)
      .map((stat) => ({
        label: `${stat.name} ${signed(stat.step, show(stat))}`,
        kind: 0,
        value: gain(stat) ?? 0,
        saved: gain(saved?.stats.find((other) => other.name === stat.name)),
      }));
    const kinds = [{ label: "now", colour: colour(0) }];
    return amounts && amountBars({ name: "step", measure: "win", amounts, kinds, show: (change) => signed(change, points) });
  }, [data, saved]);
  const idle = data?.stats.filter((stat) => stat.idle).map((stat) => stat.name) ?? [];
  return (
    <Chart
      title="Stat weights"
      note="What one step adds to its side's chance to win."
      drawing={drawing}
      progress={answer}
      controls={picker}
      height={barsHeight(drawing?.rows.length ?? 7)}
    >
      {idle.length > 0 && <p class="faint">No effect in this fight: {idle.join(", ")}.</p>}
    </Chart>
  );
}

function WeightCurve({ answer: { data, saved, busy }, name, picker }: Props & { name: string }) {
  const stat = data?.stats.find((stat) => stat.name === name);
  const drawing = useMemo(() => {
    if (!stat || !data) return undefined;
    const curve = (stat?: Weight) => stat?.curve.map((point) => chancePoint(point.value, point.win, point.win_margin));
    const series = { label: "win", points: curve(stat) ?? [], saved: curve(saved?.stats.find(({ name }) => name === stat.name)) };
    return lines({
      x: stat.name,
      y: "win",
      percent: true,
      domain: [0, 1],
      marks: "as it stands",
      series: [{ ...series, marked: [{ x: stat.value, y: data.base.win }] }],
    });
  }, [stat, data, saved]);
  const limit = stat?.capped_at === undefined ? "" : ` Past ${show(stat)(stat.capped_at)} it changes nothing.`;
  return (
    <Chart
      title="Over the stat's range"
      note={`The left side's chance to win.${limit}`}
      drawing={drawing}
      progress={{ busy }}
      controls={picker}
      height={200}
    />
  );
}
