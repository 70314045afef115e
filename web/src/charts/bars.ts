// Bars: standing ones for a distribution, and lying ones for named amounts.
import * as Plot from "@observablehq/plot";
import { number, percent } from "../format.ts";
import type { Drawing } from "../ui/chart.tsx";
import type { LegendEntry } from "../ui/legend.tsx";
import { across, colour, grid, numberTick, percentTick, upward, wholeTick } from "./lines.ts";

export interface Outcome {
  value: number;
  p: number;
}

const MOST_BARS = 60;
/** Each tail that holds less than this is left off the chart, though not out of its table. */
const TAIL = 0.0005;

function withoutTails(outcomes: Outcome[]): Outcome[] {
  if (outcomes.length <= 20) return outcomes;
  let below = 0;
  return outcomes.filter(({ p }) => (below += p) > TAIL && below - p < 1 - TAIL);
}

/** The width of a bar: the values' own spacing, or a multiple of it if there are too many. */
function barWidth(values: number[]): number {
  const sorted = [...new Set(values)].sort((a, b) => a - b);
  const span = (sorted.at(-1) ?? 0) - (sorted[0] ?? 0);
  const gap = sorted.slice(1).reduce((least, value, i) => Math.min(least, value - (sorted[i] ?? 0)), span || 1);
  return gap * Math.max(1, Math.ceil(span / gap / MOST_BARS));
}

export function histogram(label: string, outcomes: Outcome[], saved?: Outcome[]): Drawing {
  const [now, before] = [withoutTails(outcomes), withoutTails(saved ?? [])];
  const values = [...now, ...before].map(({ value }) => value);
  const [origin, width] = [values.reduce((a, b) => Math.min(a, b), Infinity), barWidth(values)];
  const binned = (list: Outcome[]) =>
    [...Map.groupBy(list, ({ value }) => Math.floor((value - origin) / width + 1e-9))].map(([bin, within]) => {
      const [first, last] = [within[0]?.value ?? 0, within.at(-1)?.value ?? 0];
      const p = within.reduce((sum, outcome) => sum + outcome.p, 0);
      const name = first === last ? number(first) : `${number(first)} to ${number(last)}`;
      return {
        x: origin + bin * width,
        x1: origin + (bin - 0.5) * width,
        x2: origin + (bin + 0.5) * width,
        p,
        title: `${label} ${name}: ${percent(p)}`,
      };
    });
  const bars = binned(now);
  const [chances, savedChances] = [outcomes, saved ?? []].map((list) => new Map(list.map(({ value, p }) => [value, p])));
  const everyValue = [...new Set([...outcomes, ...(saved ?? [])].map(({ value }) => value))].sort((a, b) => a - b);
  return {
    rows: everyValue.map((value) => ({
      [label]: value,
      chance: chances?.get(value) ?? 0,
      ...(saved && { saved: savedChances?.get(value) ?? 0 }),
    })),
    legend: saved && [{ label: "now", colour: colour(0) }, SAVED_TICK],
    options: {
      x: { ...across(label), tickFormat: values.every(Number.isInteger) ? wholeTick : numberTick },
      y: { ...upward(null), ticks: 5, tickFormat: percentTick },
      marginTop: 8,
      marks: [
        Plot.gridY({ ...grid, ticks: 5 }),
        Plot.rectY(bars, { x1: "x1", x2: "x2", y: "p", fill: colour(0), insetLeft: 1, insetRight: 1, ry2: 2 }),
        Plot.ruleY(binned(before), { x1: "x1", x2: "x2", y: "p", stroke: SAVED_TICK.colour, strokeWidth: 2 }),
        Plot.tip(bars, Plot.pointerX({ x: "x", y: "p", title: "title" })),
      ],
    },
  };
}

const SAVED_TICK = { label: "saved", colour: "var(--ink)", dash: "" };

export interface Amount {
  label: string;
  value: number;
  /** An index into the legend. */
  kind: number;
  saved?: number;
}

interface Amounts {
  name: string;
  measure: string;
  amounts: Amount[];
  kinds: LegendEntry[];
  show?: (value: number) => string;
}

export function amountBars({ name, measure, amounts, kinds, show = number }: Amounts): Drawing {
  const withSaved = amounts.filter((amount) => amount.saved !== undefined);
  const longest = Math.max(0, ...amounts.map(({ label }) => label.length));
  const bars = amounts.map((amount, y) => ({ ...amount, y }));
  const legend = [...kinds.filter((_, i) => amounts.some(({ kind }) => kind === i)), ...(withSaved.length ? [SAVED_TICK] : [])];
  const most = Math.max(0, ...amounts.flatMap(({ value, saved = 0 }) => [value, saved]));
  return {
    rows: amounts.map(({ label, value, saved }) => ({ [name]: label, [measure]: value, ...(withSaved.length > 0 && { saved }) })),
    legend: legend.length > 1 ? legend : undefined,
    options: {
      x: { axis: null, domain: [Math.min(0, ...amounts.map(({ value }) => value)), most || 1] },
      y: { type: "band", label: null, tickSize: 0, padding: 0.3, tickFormat: (y: number) => amounts[y]?.label.slice(0, 36) },
      marginLeft: 12 + 6.2 * Math.min(longest, 36),
      marginRight: 60,
      marginTop: 0,
      marginBottom: 0,
      marks: [
        Plot.barX(bars, { x: "value", y: "y", fill: (bar) => kinds[bar.kind]?.colour, rx: 2 }),
        Plot.tickX(bars, { x: "saved", y: "y", stroke: SAVED_TICK.colour, strokeWidth: 2, inset: -2 }),
        Plot.text(bars, {
          x: (bar) => Math.max(0, bar.value, bar.saved ?? 0),
          y: "y",
          text: (bar) => show(bar.value),
          textAnchor: "start",
          dx: 6,
          stroke: "var(--card)",
          strokeWidth: 5,
          fill: "var(--ink)",
        }),
      ],
      color: { type: "identity" },
    },
  };
}

/** A height at which bars are neither slabs nor threads. */
export const barsHeight = (count: number) => Math.max(1, count) * (count > 8 ? 21 : 28);
