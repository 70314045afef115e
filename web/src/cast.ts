// Who a fight has in it, and the levels at which it can be fought.
import type { Schema } from "./api.ts";
import { levelOffset, sameName, type Member } from "./sides.ts";

export type Span = Schema<"LevelSpan">;
type Named = Pick<Schema<"Description">, "levels" | "runs" | "groups" | "creatures">;

export const levelsIn = ({ low, high, only }: Span): number[] =>
  only ?? Array.from({ length: Math.floor(high - low) + 1 }, (_, i) => low + i);

/** At most about so many of the levels, as the server reads them: both ends, and a round step if they are one apart. */
export function levelsText(levels: number[], most: number): string {
  const last = levels.length - 1;
  const step = [1, 2, 3, 5, 10, 20, 50, 100].find((step) => last / step < most) ?? Math.ceil(last / most);
  const oneApart = levels.every((level, i) => level - i === levels[0] && Number.isInteger(level));
  return levels.filter((level, i) => i === 0 || i === last || (oneApart ? level : i) % step === 0).join(",");
}

export function nearest(levels: number[], wanted: number): number {
  return levels.reduce((best, level) => (Math.abs(level - wanted) < Math.abs(best - wanted) ? level : best));
}

export const middle = (levels: number[]) => levels[Math.floor((levels.length - 1) / 2)] ?? 1;

/** Rests, and the records of a bestiary, have no cast: they take no level from the fight. */
function castNamed(ruleset: Named, name: string): Pick<Schema<"AboutGroup">, "creatures" | "levels" | "has_level"> | undefined {
  const isIt = (other: { name: string; label?: string }) =>
    sameName(other.name, name) || sameName(other.label ?? other.name, name);
  const creature = ruleset.creatures.find(isIt);
  return ruleset.runs.find(isIt) ?? ruleset.groups.find(isIt) ?? (creature && { ...creature, creatures: [creature.name] });
}

export function castOf(ruleset: Named, members: Member[]) {
  const creatures = new Set<string>();
  let [levels, hasLevel, followsLevel] = [levelsIn(ruleset.levels), true, false];
  for (const { name, level } of members) {
    const part = castNamed(ruleset, name);
    for (const creature of part?.creatures ?? []) creatures.add(creature);
    if (level ? !/\blevel\b/.test(level) : !part) continue;
    followsLevel = true;
    hasLevel &&= !level && Boolean(part?.has_level);
    // One at +2 runs out of levels two sooner.
    const [own, offset] = [new Set(levelsIn(part?.levels ?? ruleset.levels)), levelOffset(level)];
    const suited = levels.filter((level) => offset === undefined || own.has(level + offset));
    if (suited.length > 0) levels = suited;
  }
  return {
    creatures: [...creatures],
    levels,
    /** Everyone has a level without the fight's. */
    hasLevel,
    /** Someone takes the fight's level, if it has one. */
    followsLevel,
  };
}
