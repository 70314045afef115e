export interface LegendEntry {
  label: string;
  colour: string;
  /** A line with this SVG dash pattern, "" for a solid one. Without it the swatch is a block. */
  dash?: string;
  opacity?: number;
  ring?: boolean;
}

export const SWATCH_WIDTH = 18;

/** The attributes of the SVG path that stands for an entry, in a box 10 high. */
export function swatch({ colour, dash, ring, opacity = 1 }: LegendEntry) {
  const line = { fill: "none", stroke: colour, "stroke-width": 2, opacity };
  if (ring) return { ...line, d: "M9.5 5a3.5 3.5 0 0 0 7 0a3.5 3.5 0 0 0-7 0z" };
  return dash === undefined
    ? { ...line, d: "M8 5h10", "stroke-width": 10 }
    : { ...line, d: "M0 5h18", "stroke-dasharray": dash || "none" };
}

export function Legend({ entries }: { entries: LegendEntry[] }) {
  return (
    <ul class="legend">
      {entries.map((entry) => (
        <li>
          <svg width={SWATCH_WIDTH} height={10} aria-hidden="true">
            <path {...swatch(entry)} />
          </svg>
          {entry.label}
        </li>
      ))}
    </ul>
  );
}
