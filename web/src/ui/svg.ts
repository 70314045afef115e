// Turns a plot on the page into a file that looks the same without the page's styles.
import { swatch, SWATCH_WIDTH, type LegendEntry } from "./legend.tsx";

const PADDING = 16;
const LINE = 20;
const SUBTITLE_LINE = 15;
const CHARACTER_WIDTH = 6.5;

function element(name: string, attributes: Record<string, string | number>, ...children: (Node | string)[]): SVGElement {
  const made = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) made.setAttribute(key, String(value));
  made.append(...children);
  return made;
}

/** Replaces the theme's variables with plain colours, which every SVG editor reads. */
function resolveColours(root: SVGElement) {
  const canvas = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  if (!canvas) return;
  document.body.append(root);
  for (const node of root.querySelectorAll("[fill], [stroke]")) {
    for (const paint of ["fill", "stroke"] as const) {
      if (!/var\(|currentColor/i.test(node.getAttribute(paint) ?? "")) continue;
      canvas.fillStyle = getComputedStyle(node)[paint].replace(/currentcolor/i, getComputedStyle(node).color);
      canvas.fillRect(0, 0, 1, 1);
      node.setAttribute(paint, `rgb(${canvas.getImageData(0, 0, 1, 1).data.slice(0, 3).join(",")})`);
    }
  }
  root.remove();
}

function wrapped(text: string, width: number): string[] {
  const most = Math.max(20, Math.floor(width / CHARACTER_WIDTH));
  return text.match(new RegExp(`\\S.{0,${most - 1}}(?=\\s|$)|\\S{${most}}`, "g")) ?? [];
}

export function standaloneSVG(plot: SVGSVGElement, title: string, subtitles: string[], legend: LegendEntry[]): string {
  const width = plot.width.baseVal.value + 2 * PADDING;
  const lines = subtitles.flatMap((text) => wrapped(text, width - 2 * PADDING));
  const top = PADDING + LINE + lines.length * SUBTITLE_LINE + 4;
  const drawing = element("g", {
    transform: `translate(${PADDING},${top})`,
    fill: "currentColor",
    "text-anchor": "middle",
  });
  drawing.append(...[...plot.querySelectorAll(":scope > :not(style, [aria-label=tip])")].map((node) => node.cloneNode(true)));

  let x = PADDING;
  let y = top + plot.height.baseVal.value + 8;
  const keys = legend.map((entry) => {
    const length = SWATCH_WIDTH + 20 + entry.label.length * CHARACTER_WIDTH;
    if (x + length > width && x > PADDING) [x, y] = [PADDING, y + LINE];
    const label = element("text", { x: SWATCH_WIDTH + 6, y: 9, fill: "currentColor" }, entry.label);
    const key = element("g", { transform: `translate(${x},${y})` }, element("path", swatch(entry)), label);
    x += length;
    return key;
  });

  const height = y + LINE + 4;
  const root = element(
    "svg",
    { width, height, viewBox: `0 0 ${width} ${height}`, "font-family": "system-ui, sans-serif", "font-size": 11 },
    element("title", {}, title),
    element("rect", { width, height, fill: "var(--card)" }),
    element("text", { x: PADDING, y: PADDING + 10, "font-size": 14, "font-weight": 600, fill: "var(--ink)" }, title),
    ...lines.map((line, i) =>
      element("text", { x: PADDING, y: PADDING + LINE + 8 + i * SUBTITLE_LINE, fill: "var(--faint)" }, line),
    ),
    drawing,
    ...keys,
  );
  resolveColours(root);
  return new XMLSerializer().serializeToString(root);
}
