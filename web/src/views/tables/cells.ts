// Ranges of cells, and the text that spreadsheets put on the clipboard.

export interface Place {
  row: number;
  column: number;
}

export type Write = Place & { text: string };

/** The places from one corner of a range to the other, row by row from the top left. */
export function range(a: Place, b: Place): Place[][] {
  const span = (from: number, to: number) => Array.from({ length: Math.abs(to - from) + 1 }, (_, i) => Math.min(from, to) + i);
  return span(a.row, b.row).map((row) => span(a.column, b.column).map((column) => ({ row, column })));
}

/** Rows of cells with tabs between. A cell is in quotes only if it holds a tab, a line end or a quote. */
export function parseClipboard(text: string): string[][] {
  const rows: string[][] = [[]];
  const cells = /(?:"((?:[^"]|"")*)"(?=[\t\r\n]|$)|([^\t\r\n]*))(\t|\r\n?|\n|$)/gy;
  for (const [, quoted, plain = "", end] of text.replace(/(\r\n?|\n)+$/, "").matchAll(cells)) {
    rows.at(-1)?.push((quoted?.replaceAll('""', '"') ?? plain).trim());
    if (!end) break;
    if (end !== "\t") rows.push([]);
  }
  return rows;
}

const columnName = (header: string) => (header.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).join("_");

/** What pasting into a range writes, or else why it cannot. One value fills the range, and a header is left out. */
export function pasted(text: string, selected: Place[][], columns: string[], height: number): Write[] | string {
  let rows = parseClipboard(text);
  const { row: top, column: left } = selected[0]?.[0] ?? { row: 0, column: 0 };
  if (rows.length > 1 && rows[0]?.every((cell, i) => columnName(cell) === columns[left + i])) rows = rows.slice(1);
  const width = rows.reduce((most, row) => Math.max(most, row.length), 0);
  if (rows.length === 1 && width === 1) return selected.flat().map((place) => ({ ...place, text: rows[0]?.[0] ?? "" }));
  if (top + rows.length > height)
    return `That is ${rows.length} rows, and there are only ${height - top} from here down. Nothing was pasted.`;
  if (left + width > columns.length)
    return `That is ${width} columns, and there are only ${columns.length - left} from here on. Nothing was pasted.`;
  return rows.flatMap((cells, i) => cells.map((text, j) => ({ row: top + i, column: left + j, text })));
}
