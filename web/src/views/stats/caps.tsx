// One of the ruleset's functions along one argument, against an opponent at several levels.
import { useMemo } from "preact/hooks";
import { useChoice, useKey } from "../../address.ts";
import type { Schema } from "../../api.ts";
import { useBench } from "../../bench.ts";
import { lines } from "../../charts/lines.ts";
import { exact, number, parseNumber } from "../../format.ts";
import { useComparison, useJob } from "../../job.ts";
import { useMatchup } from "../../matchup.tsx";
import { quote } from "../../sides.ts";
import { Chart } from "../../ui/chart.tsx";
import { Select, TextInput } from "../../ui/controls.tsx";

type Block = Schema<"StatBlock">;

const POINTS = 60;
const OPPONENTS = 4;

/** What a creature has for an argument of that name: its level, or a stat under any key. */
function valueIn(block: Block, name: string): number | undefined {
  if (name === "level") return block.level;
  const key = block.stat_order.find((stat) => stat === name || stat.startsWith(`${name}[`));
  return key === undefined ? undefined : block.stats[key]?.mean;
}

export function SoftCaps() {
  const { ruleset } = useBench();
  const { sides } = useMatchup();
  const functions = ruleset.functions.filter((f) => f.args.length > 0);
  const softCap = functions.find((f) => f.formula.includes("limit("));
  const [name, setName] = useChoice(
    "function",
    functions.map((f) => f.name),
    softCap?.name,
  );
  const { args = [], formula } = functions.find((f) => f.name === name) ?? {};
  const [vary, setVary] = useChoice("along", args);
  const creatures = ruleset.creatures.map((creature) => creature.name);
  const [opponent, setOpponent] = useChoice(
    "opponent",
    creatures,
    sides.stages[0]?.find((foe) => creatures.includes(foe.name))?.name ?? creatures.at(-1),
  );
  const span = ruleset.creatures.find((creature) => creature.name === opponent)?.levels ?? ruleset.levels;

  const step = Math.max(1, Math.floor((span.high - span.low + 1) / OPPONENTS));
  const levels = `${Math.max(span.low, span.high - (OPPONENTS - 1) * step)}..${span.high}:${step}`;
  const table = useJob("table", opponent ? { creature: quote(opponent), levels } : undefined);
  const blocks = table.data?.rows ?? [];
  const others = args.filter((arg) => arg !== vary);
  const unknown = others.filter((arg) => blocks.some((block) => valueIn(block, arg) === undefined));
  const [typedRest, setRest] = useKey("others", "1");
  const most = Math.max(0, ...blocks.map((block) => valueIn(block, vary) ?? 0));
  const [typedEnd, setEnd] = useKey(`to.${vary}`, exact(Number((vary === "level" ? most : 3 * most).toPrecision(2)) || 100));
  const end = parseNumber(typedEnd) ?? 100;

  const rest = parseNumber(typedRest) ?? 1;
  const distinct = new Map(
    blocks.map((block) => {
      const against = Object.fromEntries(others.map((arg) => [arg, valueIn(block, arg) ?? rest]));
      return [JSON.stringify(against), against];
    }),
  );
  const values = Array.from({ length: POINTS + 1 }, (_, i) => Number(exact((end * i) / POINTS)));
  const answer = useComparison("curve", table.data && { function: name, vary, values, against: [...distinct.values()] });
  const { data, saved } = answer;
  const drawing = useMemo(() => data && curves(name, vary, data, saved), [name, vary, data, saved]);

  const isNumber = (text: string) => parseNumber(text) !== undefined;
  const controls = (
    <>
      <Select label="Function" choices={functions.map((f) => f.name)} value={name} onChange={setName} />
      <Select label="Along" choices={args} value={vary} onChange={setVary} />
      <label class="field">
        <span>Up to</span>
        <TextInput label="Up to" class="short" value={typedEnd} accepts={isNumber} onChange={setEnd} />
      </label>
      {others.length > unknown.length && <Select label="Against" choices={creatures} value={opponent} onChange={setOpponent} />}
      {unknown.length > 0 && (
        <label class="field">
          <span>{unknown.join(", ")}</span>
          <TextInput label="Other arguments" class="short" value={typedRest} accepts={isNumber} onChange={setRest} />
        </label>
      )}
    </>
  );
  const against =
    others.length > unknown.length ? `, against ${opponent} at levels ${blocks.map(({ level }) => level).join(", ")}` : "";
  return (
    <Chart
      wide
      title="Soft caps"
      note={
        <>
          <code>
            {name}({args.join(", ")}) = {formula}
          </code>
          {against}
        </>
      }
      controls={controls}
      drawing={drawing}
      progress={{ busy: table.busy || answer.busy, error: table.error ?? answer.error }}
    />
  );
}

function curves(name: string, vary: string, now: Schema<"CurveResult">, saved?: Schema<"CurveResult">) {
  const pointsOf = (result: Schema<"CurveResult">, i: number) =>
    result.values.map((x, at) => ({ x, y: result.curves[i]?.means[at] ?? NaN }));
  const series = now.curves.map(({ against }, i) => ({
    label:
      Object.entries(against)
        .map(([arg, value]) => `${arg} ${number(value)}`)
        .join(", ") || name,
    points: pointsOf(now, i),
    saved: saved && pointsOf(saved, i),
  }));
  return lines({ x: vary, y: name, series, percent: now.curves.every(({ means }) => means.every((y) => y >= 0 && y <= 1)) });
}
