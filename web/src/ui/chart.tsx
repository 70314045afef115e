// A card with a plot, its legend, its numbers as a table, and downloads of both.
import { plot, type PlotOptions } from "@observablehq/plot";
import { createContext, type ComponentChildren } from "preact";
import { useContext, useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { download, fileName, type Row } from "../download.ts";
import { Card, type CardProps } from "./card.tsx";
import { Legend, type LegendEntry } from "./legend.tsx";
import { standaloneSVG } from "./svg.ts";
import { CSVButton, Table } from "./table.tsx";

export interface Drawing {
  options: PlotOptions;
  rows: Row[];
  legend?: LegendEntry[];
}

/** What charts are of, such as the ruleset, its modes and the fight, for when one leaves the page. */
export const Caption = createContext<string[]>([]);

interface Props<T> extends CardProps {
  /** Memoised by the caller: the plot is drawn again whenever this is another object. */
  drawing?: Drawing;
  height?: number;
  /** Inputs that choose what is drawn. */
  controls?: ComponentChildren;
  onPick?: (datum: T) => void;
}

function useWidth(element: { current: HTMLElement | null }): number {
  const [width, setWidth] = useState(0);
  useEffect(() => {
    const observer = new ResizeObserver(([entry]) => entry?.contentRect.width && setWidth(Math.floor(entry.contentRect.width)));
    if (element.current) observer.observe(element.current);
    return () => observer.disconnect();
  }, [element]);
  return width;
}

export function Chart<T>({ drawing, height = 240, controls, onPick, children, ...card }: Props<T>) {
  const holder = useRef<HTMLDivElement>(null);
  const width = useWidth(holder);
  const [asTable, setAsTable] = useState(false);
  const { title, note } = card;
  const caption = useContext(Caption).join(" · ");

  useLayoutEffect(() => {
    if (!drawing || !width) return holder.current?.replaceChildren();
    const frame = { width, height, marginLeft: 44, marginBottom: 34, marginTop: 22, marginRight: 14, ariaLabel: title };
    holder.current?.replaceChildren(plot({ ...frame, ...drawing.options, figure: false }));
  }, [drawing, width, height, title]);

  const svg = () => holder.current?.querySelector<SVGSVGElement & { value?: T }>("svg");
  const saveSVG = () => {
    const drawn = svg();
    const subtitles = typeof note === "string" ? [caption, note] : [caption];
    if (drawn) download(fileName(title, "svg"), "image/svg+xml", standaloneSVG(drawn, title, subtitles, drawing?.legend ?? []));
  };
  const pick = () => {
    const datum = svg()?.value;
    if (datum) onPick?.(datum);
  };
  const buttons = drawing && (
    <>
      <button class="quiet" aria-pressed={asTable} onClick={() => setAsTable(!asTable)}>
        {asTable ? "Chart" : "Table"}
      </button>
      <button class="quiet" aria-label={`Download ${title} as SVG`} onClick={saveSVG}>
        SVG
      </button>
      <CSVButton title={title} rows={() => drawing.rows} />
    </>
  );
  return (
    <Card {...card} tools={[card.tools, buttons]}>
      {controls && <div class="toolbar">{controls}</div>}
      {asTable && <Numbers rows={drawing?.rows ?? []} />}
      <div
        ref={holder}
        class={onPick ? "plot pickable" : "plot"}
        hidden={asTable}
        style={{ minHeight: `${height}px` }}
        onPointerDownCapture={pick}
      />
      {!asTable && drawing?.legend && <Legend entries={drawing.legend} />}
      {children}
    </Card>
  );
}

function Numbers({ rows }: { rows: Row[] }) {
  const show = (value: Row[string]) =>
    typeof value === "number" && !Number.isInteger(value) ? String(Number(value.toPrecision(6))) : String(value ?? "");
  const columns = [...new Set(rows.flatMap(Object.keys))].map((title) => ({
    title,
    cell: (row: Row) => show(row[title]),
    numeric: rows.some((row) => typeof row[title] === "number"),
  }));
  return <Table rows={rows} columns={columns} />;
}
