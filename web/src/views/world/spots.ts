// Creatures as a scatter over their levels.
import * as Plot from "@observablehq/plot";
import { grid } from "../../charts/lines.ts";
import { count } from "../../format.ts";
import type { Mob } from "./mobs.tsx";

export interface Spot {
  mob: Mob;
  copies: number;
}

interface Scatter {
  y: (mob: Mob) => number;
  /** Creatures whose y are closer than this share a spot. */
  grain: number;
  look: (mob: Mob) => { label: string; colour: string; symbol: string } | undefined;
  describe: (mob: Mob) => string;
  /** What the spots are measured against. */
  line: Plot.Markish;
}

/** Most of a world shares a few stat lines, so each spot is drawn once, larger the more it stands for. */
export function scatter(mobs: Mob[], chosen: Mob | undefined, { y, grain, look, describe, line }: Scatter): Plot.PlotOptions {
  const groups = Map.groupBy(mobs, (mob) => `${mob.level} ${Math.round(y(mob) / grain)} ${look(mob)?.label}`);
  const spots = [...groups.values()].flatMap((group) => group.slice(0, 1).map((mob) => ({ mob, copies: group.length })));
  const place = { x: ({ mob }: Spot) => mob.level, y: ({ mob }: Spot) => y(mob) };
  const title = ({ mob, copies }: Spot) =>
    `${mob.id} ${mob.name}${copies > 1 ? ` and ${count(copies - 1, "other")}` : ""}\nlevel ${mob.level}, ${describe(mob)}`;
  return {
    r: { type: "identity" },
    color: { type: "identity" },
    symbol: { type: "identity" },
    marks: [
      Plot.gridY({ ...grid, ticks: 5 }),
      line,
      Plot.dot(spots, {
        ...place,
        r: ({ copies }) => 2.5 + Math.log2(copies) / 2,
        fill: ({ mob }) => look(mob)?.colour,
        symbol: ({ mob }: Spot) => look(mob)?.symbol,
        fillOpacity: 0.75,
      }),
      Plot.dot(chosen ? [{ mob: chosen }] : [], { ...place, r: 8, stroke: "var(--ink)", strokeWidth: 2 }),
      Plot.tip(spots, Plot.pointer({ ...place, title })),
    ],
  };
}
