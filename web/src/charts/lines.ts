// The line chart that most views use: some series, perhaps the saved rules' behind them, and a goal's band.
import * as Plot from "@observablehq/plot";
import type { Row } from "../download.ts";
import { number, percent } from "../format.ts";
import type { Drawing } from "../ui/chart.tsx";
import type { LegendEntry } from "../ui/legend.tsx";

export interface Point {
  x: number;
  y: number;
  /** A range around y: its sampling margin, or the least and most that it rolls. */
  low?: number;
  high?: number;
}

export interface Series {
  label: string;
  points: Point[];
  saved?: Point[];
  /** Points to ring, such as the current level or a miss. */
  marked?: Point[];
}

export interface Band {
  goal?: string;
  x: number;
  low?: number;
  high?: number;
}

export interface Lines {
  x: string;
  y: string;
  series: Series[];
  bands?: Band[];
  /** What the marked points are. */
  marks?: string;
  percent?: boolean;
  domain?: [number, number];
}

const COLOURS = 7;
const DASHES = ["", "7 3", "2 3"];
const SAVED = { label: "saved", colour: "var(--faint)", dash: "4 3" };
const GOAL = { label: "goal", colour: "var(--series-2)", opacity: 0.2 };

export const colour = (index: number) => `var(--series-${index % COLOURS})`;
export const grid = { stroke: "var(--line)", strokeOpacity: 1 };
export const percentTick = (share: number) => `${number(share * 100)}%`;
export const wholeTick = (value: number) => (Number.isInteger(value) ? number(value) : "");
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
export const numberTick = (value: number) => (Math.abs(value) >= 1e4 ? compact.format(value) : number(value));

/** The options of the axis along the bottom. */
export const across = (label: string | null) => ({ label, labelAnchor: "center", labelArrow: "none", tickSize: 0 }) as const;
/** The options of the axis up the side. */
export const upward = (label: string | null) => ({ label, labelAnchor: "top", labelArrow: "none", tickSize: 0 }) as const;

function bandMark(bands: Band[], [floor, ceiling]: [number, number]) {
  const edges = {
    y1: (band: Band) => Math.max(floor, band.low ?? floor),
    y2: (band: Band) => Math.min(ceiling, band.high ?? ceiling),
  };
  const style = { fill: GOAL.colour, fillOpacity: GOAL.opacity, className: "goal" };
  return bands.length === 1
    ? Plot.rect(bands, { ...edges, ...style, x1: (band) => band.x - 0.5, x2: (band) => band.x + 0.5 })
    : Plot.areaY(bands, { ...edges, ...style, x: "x" });
}

export function lines({ x, y, series, bands = [], ...options }: Lines): Drawing {
  const show = options.percent ? percent : number;
  const all = series.flatMap(({ label, points, saved }) =>
    points.map((point) => ({ ...point, label, saved: saved?.find((other) => other.x === point.x)?.y })),
  );
  const heights = [
    ...all.flatMap((point) => [point.y, point.low, point.high, point.saved]),
    ...bands.flatMap((band) => [band.low, band.high]),
  ];
  const known = heights.filter((height) => height !== undefined);
  const domain = options.domain ?? [Math.min(0, ...known), Math.max(0, ...known) * 1.04 || 1];
  const styles = series.map(({ label }, i) => ({
    label,
    colour: colour(i),
    dash: DASHES[Math.floor(i / COLOURS) % DASHES.length] ?? "",
  }));
  const hasSaved = series.some(({ saved }) => saved);

  const drawSeries = ({ points, saved, marked }: Series, i: number) => [
    Plot.areaY(
      points.filter((point) => point.low !== undefined),
      { x: "x", y1: "low", y2: "high", fill: colour(i), fillOpacity: 0.16 },
    ),
    Plot.line(saved ?? [], {
      x: "x",
      y: "y",
      stroke: series.length > 1 ? colour(i) : SAVED.colour,
      strokeOpacity: 0.8,
      strokeDasharray: SAVED.dash,
    }),
    Plot.line(points, {
      x: "x",
      y: "y",
      stroke: colour(i),
      strokeWidth: 2,
      strokeDasharray: styles[i]?.dash,
      marker: points.length === 1,
    }),
    Plot.dot(marked ?? [], {
      x: "x",
      y: "y",
      r: 4,
      fill: "var(--card)",
      stroke: series.length > 1 ? colour(i) : "var(--bad)",
      strokeWidth: 2,
    }),
  ];
  const describe = (point: (typeof all)[number]) =>
    `${x} ${number(point.x)}\n${point.label}: ${show(point.y)}` +
    (point.saved === undefined ? "" : `\nsaved: ${show(point.saved)}`);
  const rows = all.map((point): Row => {
    const band = bands.find((band) => band.x === point.x);
    return {
      ...(series.length > 1 && { series: point.label }),
      [x]: point.x,
      [y]: point.y,
      ...(hasSaved && { saved: point.saved }),
      ...(band && { goal_low: band.low, goal_high: band.high }),
    };
  });
  const ringed = options.marks && series.some(({ marked }) => marked?.length);
  const legend: LegendEntry[] = [...styles, ...(hasSaved ? [SAVED] : []), ...(bands.length ? [GOAL] : [])];
  if (ringed) legend.push({ label: options.marks ?? "", colour: series.length > 1 ? "var(--faint)" : "var(--bad)", ring: true });
  return {
    rows,
    legend: legend.length > 1 ? legend : undefined,
    options: {
      x: { ...across(x), tickFormat: all.every((point) => Number.isInteger(point.x)) ? wholeTick : numberTick },
      y: { ...upward(null), domain, ticks: 5, tickFormat: options.percent ? percentTick : numberTick },
      marginTop: 8,
      marks: [
        Plot.gridY({ ...grid, ticks: 5 }),
        [...Map.groupBy(bands, (band) => band.goal).values()].map((ofOneGoal) => bandMark(ofOneGoal, domain)),
        series.map(drawSeries),
        Plot.tip(all, (series.length > 1 ? Plot.pointer : Plot.pointerX)({ x: "x", y: "y", title: describe })),
      ],
    },
  };
}

/** A sampled chance, with its margin if it has one. */
export function chancePoint(x: number, y: number, margin?: number): Point {
  return margin ? { x, y, low: Math.max(0, y - margin), high: Math.min(1, y + margin) } : { x, y };
}
