// What each stat of one creature is worth in the current fight.
import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import { useChoice } from "../../address.ts";
import type { Schema } from "../../api.ts";
import { amountBars, barsHeight } from "../../charts/bars.ts";
import { chancePoint, colour, lines } from "../../charts/lines.ts";
import { points, signed } from "../../format.ts";
import { useComparison, useJob, type Comparison } from "../../job.ts";
import { useMatchup } from "../../matchup.tsx";
import { together } from "../../ui/card.tsx";
import { Chart } from "../../ui/chart.tsx";
import { Select } from "../../ui/controls.tsx";
import { LeftOut, Remarks } from "../../ui/notes.tsx";
import { otherFeatures, remarksOn, show, warningsOf } from "./features.ts";

type Result = Schema<"WeightsResult">;
type Weight = Schema<"StatWeight">;

const MEASURES = {
  win: { name: "chance to win", change: (change: number) => signed(change, points) },
  rounds: { name: "rounds", change: signed },
  hp_left: { name: "hit points left", change: signed },
};
type Measure = keyof typeof MEASURES;

export function Weights() {
  const { request, complete } = useMatchup();
  const sides = complete ? request : undefined;
  // One fight is enough to learn who is in it, groups included.
  const roll = useJob("fight", sides && { ...sides, fights: 1, play: undefined, set: {} });
  const first = roll.data?.stages[0];
  const blocks = [first?.left, first?.right].flatMap((side) => side?.creatures.map(({ stat_block }) => stat_block) ?? []);
  const names = blocks.map((block) => block.id ?? block.name);
  const [of, setOf] = useChoice("of", names);
  const weigh = sides && of ? { ...sides, of, margin: 0.015 } : undefined;
  const block = blocks.find((block) => (block.id ?? block.name) === of);
  const stats = [
    ...new Set(block?.stat_order.filter((name) => !block.stats[name]?.symbols).map((name) => name.replace(/\[.*/, ""))),
  ];
  const [stat, setStat] = useChoice("weigh", stats, stats.includes("hp") ? "hp" : stats[0]);
  // One stat is quick enough to follow a slider, so it goes first.
  const one = useComparison("weights", weigh && stat ? { ...weigh, stats: [stat] } : undefined, {
    rough: { fights: 100, brief: true },
  });
  const all = useComparison("weights", weigh, { rough: { fights: 100, brief: true }, after: one });
  const answer = { ...all, ...together(roll, all) };
  // In a fight that is all but won, what is left of the party says more than the chance to win.
  const [chosen, setMeasure] = useChoice("measure", Object.keys(MEASURES), (one.data?.base.win ?? 0) > 0.98 ? "hp_left" : "win");
  const measure = chosen as Measure;
  return (
    <>
      <WeightBars answer={answer} measure={measure}>
        <Select label="Of" choices={[...new Set(names)]} value={of} onChange={setOf} />
        <Select
          label="In"
          choices={Object.keys(MEASURES)}
          show={(key) => MEASURES[key as Measure].name}
          value={measure}
          onChange={setMeasure}
        />
      </WeightBars>
      <WeightCurve answer={one} measure={measure}>
        <Select label="Stat" choices={stats} value={stat} onChange={setStat} />
      </WeightCurve>
    </>
  );
}

interface Props {
  answer: Comparison<Result>;
  measure: Measure;
  children: ComponentChildren;
}

function WeightBars({ answer, measure, children }: Props) {
  const { data, saved } = answer;
  const drawing = useMemo(() => {
    const amounts = data?.stats
      .filter((stat) => !stat.idle)
      .map((stat) => ({
        label: `${stat.name} ${signed(stat.step, show(stat))}`,
        kind: 0,
        value: stat.worth[measure] ?? 0,
        saved: saved?.stats.find((other) => other.name === stat.name)?.worth[measure],
      }))
      .sort((a, b) => Math.abs(b.value) - Math.abs(a.value));
    const kinds = [{ label: "now", colour: colour(data?.side === "right" ? 1 : 0) }];
    return amounts && amountBars({ name: "step", measure, amounts, kinds, show: MEASURES[measure].change });
  }, [data, saved, measure]);
  const noise = Math.max(0, ...(data?.stats.map((stat) => stat.worth[`${measure}_margin`] ?? 0) ?? []));
  const within = noise > 0 ? `, to within ${MEASURES[measure].change(noise).slice(1)}` : "";
  return (
    <Chart
      title="Stat weights"
      note={`What one step does for the left side${within}.`}
      drawing={drawing}
      progress={answer}
      controls={children}
      height={barsHeight(drawing?.rows.length ?? 7)}
    >
      <Remarks lines={data && !answer.rough ? remarksOn(data) : []} />
      <LeftOut omissions={data?.left_out} />
    </Chart>
  );
}

function WeightCurve({ answer, measure, children }: Props) {
  const { data, saved } = answer;
  const stat = data?.stats[0];
  const drawing = useMemo(() => {
    if (!stat || !data) return undefined;
    const curve = (stat?: Weight) =>
      stat?.curve.map((point) =>
        measure === "win" ? chancePoint(point.value, point.win, point.win_margin) : { x: point.value, y: point[measure] ?? 0 },
      );
    const series = {
      label: MEASURES[measure].name,
      points: curve(stat) ?? [],
      saved: curve(saved?.stats.find(({ name }) => name === stat.name)),
      marked: [{ x: stat.value, y: data.base[measure] ?? 0 }],
    };
    return lines({ x: stat.name, y: measure, percent: measure === "win", marks: "as it stands", series: [series] });
  }, [stat, data, saved, measure]);
  const limit =
    stat?.capped_at === undefined || answer.rough
      ? ""
      : ` From ${show(stat)(stat.capped_at)} to ${show(stat)(stat.tried_to)}, more changed nothing.`;
  return (
    <Chart
      title="Over the stat's range"
      note={`The left side's ${MEASURES[measure].name}.${limit}`}
      drawing={drawing}
      progress={answer}
      controls={children}
      height={200}
    >
      <Remarks lines={stat && !answer.rough ? [...warningsOf(stat), ...otherFeatures(stat)] : []} />
    </Chart>
  );
}
