// A table of the ruleset as a spreadsheet, with the curve of a column and the goals beneath it.
import { useMemo, useState } from "preact/hooks";
import { linkTo, useChoice } from "../address.ts";
import type { Schema } from "../api.ts";
import { useBench } from "../bench.ts";
import { amountBars, barsHeight } from "../charts/bars.ts";
import { colour, lines } from "../charts/lines.ts";
import { baseName } from "../format.ts";
import { useComparison, type Comparison } from "../job.ts";
import { isText, type TableEdit } from "../pending/drafts.ts";
import { Card, following } from "../ui/card.tsx";
import { Chart } from "../ui/chart.tsx";
import { Select } from "../ui/controls.tsx";
import { GoalBoard, useCheck } from "./goals/board.tsx";
import type { Place } from "./tables/cells.ts";
import { Sheet, type SheetCell } from "./tables/sheet.tsx";

type Grid = Schema<"Grid">;

export function TablesView() {
  const { workspace, ruleset } = useBench();
  const [table, setTable] = useChoice("table", workspace.tables);
  const check = useCheck();
  return (
    <>
      <TableEditor key={table} table={table} onChoose={setTable} />
      {ruleset.goals.length > 0 && <GoalBoard chartsFirst answer={check} />}
    </>
  );
}

function TableEditor({ table, onChoose }: { table: string; onChoose: (table: string) => void }) {
  const { workspace, drafts } = useBench();
  const answer = useComparison("grid", { table });
  const { data: grid, saved, revision = 0 } = answer;
  const [chosen, setActive] = useState<Place>();
  const home = workspace.files.find(({ path }) => path === grid?.file);
  const file = workspace.read_only || home?.in_project ? undefined : home;
  const edits = [...drafts.landed.filter(({ landed = 0 }) => landed > revision), ...drafts.waiting].filter(
    (edit): edit is TableEdit => !isText(edit) && edit.grid.table === table,
  );
  const rows = grid ? cellsOf(grid, saved, edits) : [];
  const firstValue = Math.max(0, grid?.columns.findIndex((name, i) => !grid.keys.includes(name) && hasValues(grid, i)) ?? 0);
  const active = {
    row: Math.min(chosen?.row ?? 0, rows.length - 1),
    column: Math.min(chosen?.column ?? firstValue, (grid?.columns.length ?? 1) - 1),
  };

  const edit = (changes: Omit<Schema<"TableEdit">, "table">) => file && drafts.editTable(file, { table, ...changes });
  const write = (cells: (Place & { text: string })[]) =>
    edit({
      cells: cells.map(({ row, column, text }) => {
        const [shown, known] = [rows[row]?.[column], grid?.rows[row]];
        const was = (shown?.refused ? known?.cells[column] : shown)?.text ?? "";
        return { row: known?.name ?? "", column: grid?.columns[column] ?? "", text, was };
      }),
    });
  const note = grid && (
    <>
      {grid.doc}{" "}
      {file ? (
        <a href={linkTo({ view: "rules", file: grid.file })}>{baseName(grid.file)}</a>
      ) : workspace.read_only ? (
        "This server is read-only."
      ) : home ? (
        "It belongs to the project: change it in its own editor."
      ) : (
        "It belongs to a built-in: give your ruleset a table of this name to change it."
      )}
    </>
  );
  return (
    <>
      <Card
        wide
        title="Table"
        note={note}
        progress={{ busy: answer.busy || (!drafts.offline && edits.some((edit) => !edit.refused)), error: answer.error }}
      >
        <div class="toolbar">
          <Select label="Table" choices={workspace.tables} value={table} onChange={onChoose} />
          {file && (
            <div class="row end">
              <button onClick={() => edit({ add: true })}>Add a row</button>
              <button onClick={() => edit({ remove: [grid?.rows[active.row]?.name ?? ""] })}>Remove this row</button>
            </div>
          )}
        </div>
        {grid && (
          <Sheet columns={grid.columns} keys={grid.keys} rows={rows} active={active} onMove={setActive} onWrite={file && write} />
        )}
        {file && <p class="faint hint">Type over a cell, or paste from a spreadsheet. Ctrl-D fills down, and Ctrl-Z undoes.</p>}
      </Card>
      {grid && (
        <ColumnChart
          answer={answer}
          column={
            hasValues(grid, active.column) && !grid.keys.includes(grid.columns[active.column] ?? "") ? active.column : firstValue
          }
        />
      )}
    </>
  );
}

const hasValues = (grid: Grid, column: number) => grid.rows.some(({ cells }) => cells[column]?.mean !== undefined);

/** A grid's cells, with the edits that it does not have yet. */
function cellsOf(grid: Grid, saved: Grid | undefined, edits: TableEdit[]): SheetCell[][] {
  const typed = new Map(
    edits.flatMap(
      ({ grid, refused }) => grid.cells?.map(({ row, column, text }) => [`${column} ${row}`, { text, refused }] as const) ?? [],
    ),
  );
  const savedRows = new Map(saved?.rows.map((row) => [row.name, row.cells]));
  const savedColumns = grid.columns.map((name) => saved?.columns.indexOf(name) ?? -1);
  return grid.rows.map(({ name, cells }) =>
    cells.map((cell, i) => {
      const { text, refused } = typed.get(`${grid.columns[i]} ${name}`) ?? { text: cell.text };
      const was = saved && (savedRows.get(name)?.[savedColumns[i] ?? -1]?.text ?? "");
      const percent = (refused ? cell.text : text).endsWith("%");
      return { text, numeric: cell.mean !== undefined, percent, refused: Boolean(refused), was: was === text ? undefined : was };
    }),
  );
}

const MOST_BARS = 30;

function ColumnChart({ answer, column }: { answer: Comparison<Grid>; column: number }) {
  const { data: grid, saved } = answer;
  const name = grid?.columns[column] ?? "";
  const drawn = useMemo(() => grid && drawColumn(name, grid, saved), [name, grid, saved]);
  return drawn ? (
    <Chart title={`${grid?.name}.${name}`} note="Dice count as their mean." {...drawn} progress={following(answer)} />
  ) : null;
}

/** A curve over a numeric key, with one for each value of any other key, or else a bar for each row. */
function drawColumn(name: string, grid: Grid, saved?: Grid) {
  const along = grid.keys.findLast((key) => grid.rows.every(({ cells }) => cells[grid.columns.indexOf(key)]?.mean !== undefined));
  const pointsOf = ({ rows, columns }: Grid) =>
    rows.flatMap(({ name: row, cells }) => {
      const cell = (column = "") => cells[columns.indexOf(column)];
      const series = grid.keys.flatMap((key) => (key === along ? [] : (cell(key)?.text ?? ""))).join(", ");
      const y = cell(name)?.mean;
      return y === undefined ? [] : { row, series, x: cell(along)?.mean ?? 0, y };
    });
  const [now, before] = [pointsOf(grid), saved && pointsOf(saved)];
  if (now.length === 0) return undefined;
  if (!along) {
    const amounts = now
      .slice(0, MOST_BARS)
      .map(({ row, y }) => ({ label: row, kind: 0, value: y, saved: before?.find((old) => old.row === row)?.y }));
    const kinds = [{ label: "now", colour: colour(0) }];
    return {
      drawing: amountBars({ name: grid.keys.join(", "), measure: name, amounts, kinds }),
      height: barsHeight(amounts.length),
    };
  }
  const ordered = (points: typeof now | undefined, label: string) =>
    points?.filter(({ series }) => series === label).sort((a, b) => a.x - b.x);
  const series = [...new Set(now.map(({ series }) => series))].map((label) => ({
    label: label || name,
    points: ordered(now, label) ?? [],
    saved: ordered(before, label),
  }));
  const percent = grid.rows.some(({ cells }) => cells[grid.columns.indexOf(name)]?.text.endsWith("%"));
  return { drawing: lines({ x: along, y: name, series, percent }), height: 200 };
}
