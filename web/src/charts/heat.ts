// A grid of chances.
import * as Plot from "@observablehq/plot";
import { chance } from "../format.ts";
import type { Drawing } from "../ui/chart.tsx";
import { across, upward } from "./lines.ts";

export interface Cell {
  x: number | string;
  y: number | string;
  p: number;
  margin?: number;
}

interface Heat {
  x: string;
  y: string;
  measure: string;
  cells: Cell[];
  /** The values of x in order, if the cells do not come in it. */
  order?: Cell["x"][];
  /** Whether a half is the middle, as for the chance to win, rather than 0 being nothing. */
  diverging?: boolean;
}

const MOST_LABELLED_COLUMNS = 32;

export function heat({ x, y, measure, cells, order, diverging }: Heat): Drawing {
  const columns = order ?? [...new Set(cells.map((cell) => cell.x))];
  const names = [...new Set(cells.map((cell) => cell.y))];
  const strongest = diverging ? 1 : Math.max(...cells.map((cell) => cell.p));
  const strength = ({ p }: Cell) => (diverging ? Math.abs(2 * p - 1) : p / strongest);
  const every = Math.ceil(columns.length / MOST_LABELLED_COLUMNS);
  const place = { x: "x", y: "y" };
  return {
    rows: cells.map((cell) => ({ [y]: cell.y, [x]: cell.x, [measure]: cell.p })),
    legend: diverging
      ? [
          { label: "left side wins", colour: "var(--series-0)", opacity: 0.7 },
          { label: "left side loses", colour: "var(--series-1)", opacity: 0.7 },
        ]
      : undefined,
    options: {
      x: { ...across(x), type: "band", domain: columns, ticks: columns.filter((_, i) => i % every === 0), tickFormat: String },
      y: { ...upward(diverging ? y : null), type: "band", domain: diverging ? names.toReversed() : names, tickFormat: String },
      padding: 0,
      marginTop: diverging ? 22 : 0,
      marginRight: 0,
      marginLeft: 14 + 6.4 * Math.max(3, ...names.map((name) => String(name).length)),
      color: { type: "identity" },
      opacity: { type: "identity" },
      marks: [
        Plot.cell(cells, {
          ...place,
          fill: (cell) => (diverging && cell.p < 0.5 ? "var(--series-1)" : "var(--series-0)"),
          fillOpacity: (cell) => 0.05 + 0.5 * strength(cell),
          inset: every > 1 ? 0 : 1,
          rx: every > 1 ? 0 : 2,
        }),
        Plot.text(every > 1 ? [] : cells, {
          ...place,
          text: (cell) => chance(cell.p, cell.margin, 0).slice(0, -1),
          fill: "var(--ink)",
          fontSize: 10.5,
        }),
        Plot.tip(
          cells,
          Plot.pointer({
            ...place,
            title: (cell) => `${y} ${cell.y}, ${x} ${cell.x}\n${measure}: ${chance(cell.p, cell.margin)}`,
          }),
        ),
      ],
    },
  };
}
