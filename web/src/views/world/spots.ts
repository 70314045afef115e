// Creatures or troops as a scatter over their levels.
import * as Plot from "@observablehq/plot";
import { grid } from "../../charts/lines.ts";
import { count } from "../../format.ts";

export interface Spot<T> {
  one: T;
  copies: number;
}

interface Scatter<T> {
  y: (one: T) => number;
  /** Those whose y are closer than this share a spot. */
  grain: number;
  look: (one: T) => { label: string; colour: string; symbol: string } | undefined;
  describe: (one: T) => string;
  /** What the spots are measured against. */
  line: Plot.Markish;
  /** The radius of a spot that stands for one. */
  size?: number;
}

/** Most of a world shares a few stat lines, so each spot is drawn once, larger the more it stands for. */
export function scatter<T extends { id: string; name: string; level: number }>(
  all: T[],
  chosen: T | undefined,
  { y, grain, look, describe, line, size = 2.5 }: Scatter<T>,
): Plot.PlotOptions {
  const groups = Map.groupBy(all, (one) => `${one.level} ${Math.round(y(one) / grain)} ${look(one)?.label}`);
  const spots = [...groups.values()].flatMap((group) => group.slice(0, 1).map((one) => ({ one, copies: group.length })));
  const place = { x: ({ one }: Spot<T>) => one.level, y: ({ one }: Spot<T>) => y(one) };
  const title = ({ one, copies }: Spot<T>) =>
    `${one.id} ${one.name}${copies > 1 ? ` and ${count(copies - 1, "other")}` : ""}\nlevel ${one.level}, ${describe(one)}`;
  return {
    r: { type: "identity" },
    color: { type: "identity" },
    symbol: { type: "identity" },
    marks: [
      Plot.gridY({ ...grid, ticks: 5 }),
      line,
      Plot.dot(spots, {
        ...place,
        r: ({ copies }) => size + Math.log2(copies) / 2,
        fill: ({ one }) => look(one)?.colour,
        symbol: ({ one }: Spot<T>) => look(one)?.symbol,
        fillOpacity: 0.75,
      }),
      Plot.dot(chosen ? [{ one: chosen }] : [], { ...place, r: size + 5.5, stroke: "var(--ink)", strokeWidth: 2 }),
      Plot.tip(spots, Plot.pointer({ ...place, title })),
    ],
  };
}
