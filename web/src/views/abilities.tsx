import { useMemo } from "preact/hooks";
import { useChoice, useKey } from "../address.ts";
import type { Schema } from "../api.ts";
import { useBench } from "../bench.ts";
import { levelsIn, levelsText } from "../cast.ts";
import { amountBars, barsHeight } from "../charts/bars.ts";
import { heat } from "../charts/heat.ts";
import { colour, lines } from "../charts/lines.ts";
import { percent, signed } from "../format.ts";
import { useComparison, type Comparison } from "../job.ts";
import { LevelSlider, useMatchup } from "../matchup.tsx";
import { Empty, following } from "../ui/card.tsx";
import { Chart } from "../ui/chart.tsx";
import { Select } from "../ui/controls.tsx";

type Scale = Schema<"ScaleResult">;

const MOST_LEVELS = 120;
const MODIFIERS = ["", "-3", "-2", "-1", "0", "1", "2", "3"];

export function AbilitiesView() {
  const { ruleset } = useBench();
  const { level } = useMatchup();
  const abilities = [...new Set(ruleset.ladders.flatMap((ladder) => ladder.abilities))];
  const [ability, setAbility] = useChoice("ability", abilities, ruleset.creatures.flatMap((creature) => creature.abilities)[0]);
  const [modifier, setModifier] = useKey("modifier", "");
  const levels = levelsText(levelsIn(ruleset.levels), MOST_LEVELS);
  const answer = useComparison(
    "scale",
    ability ? { ability, levels, level, modifier: modifier ? Number(modifier) : undefined } : undefined,
  );
  if (!ability) {
    return (
      <Empty>
        This ruleset has no <code>ladders</code>. A ladder swaps an ability, at each use, for one of its class that suits the
        user's level.
      </Empty>
    );
  }
  return (
    <>
      <div class="toolbar">
        <Select label="Ability" choices={abilities} value={ability} onChange={setAbility} />
        <Select
          label="Tier modifier"
          choices={MODIFIERS}
          show={(n) => (n ? signed(Number(n)) : "its own")}
          value={modifier}
          onChange={setModifier}
        />
        <LevelSlider always />
      </div>
      <LadderChart ability={ability} answer={answer} />
      <TierChart answer={answer} />
      <ChancesAtLevel answer={answer} />
    </>
  );
}

/** The ladder as a grid, with one column for each stretch of levels over which nothing changes. */
function ladder({ rows, first_levels }: Scale) {
  const chances = rows.map((row) => JSON.stringify(row.abilities));
  const starts = rows.flatMap((_, i) => (chances[i] === chances[i - 1] ? [] : i));
  const stretches = starts.map((start, i) => {
    const [first, last] = [rows[start], rows[(starts[i + 1] ?? rows.length) - 1]];
    return { x: first === last ? `${first?.level}` : `${first?.level}–${last?.level}`, abilities: first?.abilities ?? [] };
  });
  const cells = first_levels.flatMap(({ name }) =>
    stretches.flatMap(({ x, abilities }) => abilities.filter((share) => share.name === name).map(({ p }) => ({ x, y: name, p }))),
  );
  return {
    ...heat({ x: "level", y: "ability", measure: "chance", cells, order: stretches.map(({ x }) => x) }),
    rows: rows.flatMap(({ level, abilities }) => abilities.map(({ name, p }) => ({ level, ability: name, chance: p }))),
  };
}

export function LadderChart({ ability, answer }: { ability: string; answer: Comparison<Scale> }) {
  const { data } = answer;
  const drawing = useMemo(() => data && ladder(data), [data]);
  const rows = data?.first_levels.length ?? 4;
  const note =
    data && !data.ladder
      ? "No ladder swaps it in these modes, so it stays itself."
      : "The chance of each ability at each use, in percent.";
  return (
    <Chart
      wide
      title={`What ${ability} becomes`}
      note={note}
      drawing={drawing}
      progress={answer}
      height={36 + rows * (rows > 12 ? 16 : 36)}
    />
  );
}

const meanTiers = (scale: Scale) =>
  scale.rows.map((row) => ({ x: row.level, y: row.tiers.reduce((sum, { tier, p }) => sum + tier * p, 0) }));

function TierChart({ answer: { data, saved, ...progress } }: { answer: Comparison<Scale> }) {
  const drawing = useMemo(() => {
    const points =
      data &&
      meanTiers(data).map((point, i) => ({
        ...point,
        low: data.rows[i]?.tiers[0]?.tier,
        high: data.rows[i]?.tiers.at(-1)?.tier,
      }));
    return points && lines({ x: "level", y: "tier", series: [{ label: "mean tier", points, saved: saved && meanTiers(saved) }] });
  }, [data, saved]);
  return (
    <Chart
      title="Tier by level"
      note="The mean, with the lowest and highest shaded."
      drawing={drawing}
      progress={following(progress)}
    />
  );
}

function ChancesAtLevel({ answer: { data, saved, ...progress } }: { answer: Comparison<Scale> }) {
  const drawing = useMemo(() => {
    const chance = (scale: Scale, name: string) => scale.abilities.find((share) => share.name === name)?.p ?? 0;
    const names = new Set([data, saved].flatMap((scale) => scale?.abilities.map((share) => share.name) ?? []));
    const amounts =
      data && [...names].map((label) => ({ label, kind: 0, value: chance(data, label), saved: saved && chance(saved, label) }));
    return (
      amounts &&
      amountBars({ name: "ability", measure: "chance", amounts, kinds: [{ label: "now", colour: colour(0) }], show: percent })
    );
  }, [data, saved]);
  return (
    <Chart
      title="At this level"
      note={data && `Level ${data.level}.`}
      drawing={drawing}
      progress={following(progress)}
      height={barsHeight(drawing?.rows.length ?? 1)}
    />
  );
}
