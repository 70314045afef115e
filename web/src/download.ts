// Saving what is on the page as files.

export type Row = Record<string, string | number | boolean | null | undefined>;

/** Rows as CSV. Text that a spreadsheet would run as a formula gets a leading apostrophe. */
export function csv(rows: Row[]): string {
  const columns = [...new Set(rows.flatMap(Object.keys))];
  const cell = (value: Row[string]) => {
    if (typeof value !== "string") return String(value ?? "");
    const text = /^[=+\-@\t\r]/.test(value) ? `'${value}` : value;
    return /[",;\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
  };
  const lines = [columns, ...rows.map((row) => columns.map((column) => row[column]))];
  return lines.map((line) => line.map(cell).join(",") + "\r\n").join("");
}

export function download(name: string, type: string, text: string): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 10_000);
}

export function fileName(title: string, extension: string): string {
  return `${(title.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ["chart"]).join("-")}.${extension}`;
}

export function downloadCSV(title: string, rows: Row[]): void {
  // Without the mark, Excel reads UTF-8 as the local code page.
  download(fileName(title, "csv"), "text/csv", "\uFEFF" + csv(rows));
}
