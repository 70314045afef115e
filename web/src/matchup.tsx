// The fight that the Fight, Levels and Stats views are all about.
import { update, useAddress, useNumber } from "./address.ts";
import type { Schema } from "./api.ts";
import { useBench, type Ruleset } from "./bench.ts";
import { parseSides } from "./sides.ts";
import { Slider, TextInput } from "./ui/controls.tsx";
import { Menu } from "./ui/menu.tsx";

export type Span = Schema<"LevelSpan">;

/** A range of at most about so many levels, as the server reads it. Both ends are always in it. */
export function levelsText({ low, high }: Span, most: number): string {
  const step = [1, 2, 3, 5, 10, 20, 50, 100].find((step) => (high - low) / step < most) ?? Math.ceil((high - low) / most);
  const levels = [low];
  for (let level = (Math.floor(low / step) + 1) * step; level < high; level += step) levels.push(level);
  return [...new Set([...levels, high])].join(",");
}

/** The levels that suit every creature in a fight. */
function spanOf(ruleset: Ruleset, fight: string): Span {
  const { left, stages } = parseSides(fight);
  const spans = [left, ...stages]
    .flat()
    .flatMap(({ name, level }) => (level ? [] : (ruleset.creatures.find((c) => c.name === name)?.levels ?? [])));
  const low = Math.max(ruleset.levels.low, ...spans.map((span) => span.low));
  return { low, high: Math.max(low, Math.min(ruleset.levels.high, ...spans.map((span) => span.high))) };
}

export function useMatchup() {
  const { ruleset } = useBench();
  const address = useAddress();
  const fight = address.fight ?? ruleset.fights[0]?.fight ?? "";
  const known = ruleset.fights.find((known) => known.fight === fight);
  // A goal whose creatures are above or below the level knows how far that can go.
  const span = known && fight.includes("@(") ? known.levels : spanOf(ruleset, fight);
  const middle = known?.levels ?? span;
  const [level] = useNumber("level", Math.floor((middle.low + middle.high) / 2));
  const sides = parseSides(fight);
  const ties = (address.ties ?? known?.ties) || undefined;
  const rest = (address.rest ?? known?.rest) || undefined;
  return {
    fight,
    sides,
    span,
    level: Math.min(span.high, Math.max(span.low, level)),
    complete: sides.stages.length > 0 && [sides.left, ...sides.stages].every((side) => side.length > 0),
    /** The part of a request that names the fight, without its level. */
    request: { fight, rest: known || sides.stages.length > 1 ? rest : undefined, ties: ties as "left" | "random" | undefined },
  };
}

export function FightText() {
  const { ruleset } = useBench();
  const { fight } = useMatchup();
  const items = ruleset.fights.flatMap(({ fight, goal }) => (goal ? { name: fight, doc: goal } : []));
  return (
    <span class="field grow">
      <span>Fight</span>
      <TextInput label="Fight" class="code grow" value={fight} onChange={(fight) => update({ fight })} />
      {items.length > 0 && (
        <Menu
          label="Take a fight from the goals"
          text="From a goal ▾"
          sections={[{ title: "Goals", items }]}
          onPick={(fight) => update({ fight, rest: undefined, ties: undefined })}
        />
      )}
    </span>
  );
}

export function LevelSlider() {
  const { level, span } = useMatchup();
  return (
    <Slider label="Level" value={level} min={span.low} max={span.high} onChange={(level) => update({ level: String(level) })} />
  );
}
