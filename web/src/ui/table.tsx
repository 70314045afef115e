import type { ComponentChildren } from "preact";
import { downloadCSV, type Row } from "../download.ts";

export interface Column<T> {
  title: string;
  cell: (row: T) => ComponentChildren;
  numeric?: boolean;
}

interface Props<T> {
  rows: T[];
  columns: Column<T>[];
  chosen?: T;
  /** With this, a row can be clicked, and its first cell is a button for the keyboard. */
  onChoose?: (row: T) => void;
}

export function Table<T>({ rows, columns, chosen, onChoose }: Props<T>) {
  const align = (column: Column<T>) => (column.numeric ? "number" : undefined);
  return (
    <div class="scroll">
      <table class={onChoose && "choices"}>
        <thead>
          <tr>
            {columns.map((column) => (
              <th class={align(column)}>{column.title}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr aria-selected={onChoose && row === chosen} onClick={() => onChoose?.(row)}>
              {columns.map((column, i) => (
                <td class={align(column)}>{onChoose && i === 0 ? <button>{column.cell(row)}</button> : column.cell(row)}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

export function CSVButton({ title, rows }: { title: string; rows: () => Row[] }) {
  return (
    <button class="quiet" aria-label={`Download ${title} as CSV`} onClick={() => downloadCSV(title, rows())}>
      CSV
    </button>
  );
}
