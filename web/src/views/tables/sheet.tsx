// A grid with a spreadsheet's keys. The active cell holds its one input, whose text is selected until it is edited.
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { parseNumber } from "../../format.ts";
import { pasted, range, type Place, type Write } from "./cells.ts";

export interface SheetCell {
  text: string;
  numeric: boolean;
  /** Whether its last good text is a percentage. */
  percent: boolean;
  refused: boolean;
  /** Its saved text, if that is another. */
  was?: string;
}

interface Props {
  columns: string[];
  keys: string[];
  rows: SheetCell[][];
  active: Place;
  onMove: (place: Place) => void;
  /** Absent if the grid cannot be edited. */
  onWrite?: (cells: Write[]) => void;
}

const PAGE = 200;
const MOVES: Record<string, [number, number]> = {
  ArrowDown: [1, 0],
  ArrowUp: [-1, 0],
  ArrowRight: [0, 1],
  ArrowLeft: [0, -1],
  PageDown: [10, 0],
  PageUp: [-10, 0],
};

export function Sheet({ columns, keys, rows, active, onMove, onWrite }: Props) {
  /** The other corner of the selection. */
  const [corner, setCorner] = useState<Place>();
  const [message, setMessage] = useState<string>();
  const [typed, setTyped] = useState<string>();
  // These change between a key and the repaint after it.
  const state = useRef({ typed, withinText: false, wantsFocus: false, undone: [] as Write[][], done: [] as Write[][] }).current;
  const input = useRef<HTMLInputElement>(null);
  const textAt = ({ row, column }: Place) => rows[row]?.[column]?.text ?? "";
  const selected = range(active, corner ?? active);
  const shown = textAt(active);

  useLayoutEffect(() => {
    if (state.wantsFocus) input.current?.focus();
    if (typed === undefined && document.activeElement === input.current) input.current?.select();
    state.wantsFocus = false;
  });
  // A step of the history names its cells by place, which rows that come and go would change.
  useLayoutEffect(() => void ([state.done, state.undone] = [[], []]), [state, rows.length]);

  const type = (text?: string) => setTyped((state.typed = text));
  /** Returns what would undo it. */
  const send = (cells: Write[]): Write[][] => {
    const changed = cells.filter((cell) => cell.text !== textAt(cell));
    if (changed.length === 0 || !onWrite) return [];
    onWrite(changed);
    return [changed.map((cell) => ({ ...cell, text: textAt(cell) }))];
  };
  const write = (cells: Write[]) => {
    setMessage(undefined);
    state.done.push(...send(cells));
    state.undone = [];
  };
  const commit = () => {
    const text = state.typed?.trim();
    state.withinText = false;
    type(undefined);
    if (text === undefined) return;
    // As in a spreadsheet, 60 typed over 50% means 60%. Below 1 it may as well be a share, and stays as it is.
    const isPercent = rows[active.row]?.[active.column]?.percent && !text.endsWith("%") && Math.abs(parseNumber(text) ?? 0) >= 1;
    write([{ ...active, text: isPercent ? `${text}%` : text }]);
  };
  const moveTo = ({ row, column }: Place, extend = false) => {
    commit();
    state.wantsFocus = true;
    setCorner(extend ? (corner ?? active) : undefined);
    onMove({ row: Math.max(0, Math.min(rows.length - 1, row)), column: Math.max(0, Math.min(columns.length - 1, column)) });
  };
  const editWithin = () => {
    state.withinText = true;
    type(state.typed ?? shown);
    input.current?.setSelectionRange(shown.length, shown.length);
  };

  const onKeyDown = (event: KeyboardEvent) => {
    const { key, shiftKey: shift } = event;
    const command = (event.ctrlKey || event.metaKey) && state.typed === undefined && key.toLowerCase();
    const [down, right] = MOVES[key] ?? [0, 0];
    const far = command ? rows.length + columns.length : 1;
    const beside = active.column + (shift ? -1 : 1);
    if (event.isComposing) return;
    if (down || (right && !state.withinText))
      moveTo({ row: active.row + down * far, column: active.column + right * far }, shift);
    else if (key === "Enter") moveTo({ ...active, row: active.row + (shift ? -1 : 1) });
    else if (key === "Tab" && columns[beside]) moveTo({ ...active, column: beside });
    else if (key === "F2") editWithin();
    else if (key === "Escape") {
      state.typed = undefined;
      commit();
    } else if (key === "Delete" && state.typed === undefined) write(selected.flat().map((place) => ({ ...place, text: "" })));
    else if (command === "d") write(selected.flat().map((place) => ({ ...place, text: textAt({ ...place, row: fillFrom }) })));
    else if (command === "z" && !shift) state.undone.push(...send(state.done.pop() ?? []));
    else if (command === "z" || command === "y") state.done.push(...send(state.undone.pop() ?? []));
    else return;
    event.preventDefault();
  };
  const top = selected[0]?.[0]?.row ?? 0;
  const fillFrom = selected.length > 1 ? top : Math.max(0, top - 1);

  const onPaste = (event: ClipboardEvent) => {
    const text = event.clipboardData?.getData("text/plain") ?? "";
    if (!text || (state.typed !== undefined && !/[\t\n]/.test(text.trim()))) return;
    event.preventDefault();
    type(undefined);
    const cells = pasted(text, selected, columns, rows.length);
    if (typeof cells === "string") setMessage(cells);
    else write(cells);
  };
  const onCopy = (event: ClipboardEvent) => {
    if (state.typed !== undefined) return;
    event.preventDefault();
    event.clipboardData?.setData("text/plain", selected.map((places) => places.map(textAt).join("\t")).join("\n"));
  };
  const onMouseDown = (event: MouseEvent, place: Place) => {
    if (event.target === input.current && state.typed !== undefined) return;
    event.preventDefault();
    moveTo(place, event.shiftKey);
    input.current?.focus({ preventScroll: true });
  };

  const first = Math.floor(active.row / PAGE) * PAGE;
  const within = (at: number, key: keyof Place) => (at - active[key]) * (at - (corner ?? active)[key]) <= 0;
  const alignment = (column: number) => (rows.some((row) => row[column]?.numeric) ? "number" : "");
  const classes = columns.map((name, i) => `${alignment(i)}${keys.includes(name) ? " key" : ""}`);
  return (
    <>
      <div class="scroll sheet">
        <table role="grid" aria-label="Cells">
          <thead>
            <tr>
              {columns.map((name, column) => (
                <th
                  class={classes[column]}
                  onClick={() => {
                    moveTo({ row: 0, column });
                    setCorner({ row: rows.length - 1, column });
                  }}
                >
                  {name}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.slice(first, first + PAGE).map((cells, i) => (
              <tr>
                {cells.map(({ text, was, refused }, column) => {
                  const row = first + i;
                  return (
                    <td
                      class={`${classes[column]}${refused ? " refused" : was === undefined ? "" : " changed"}`}
                      title={was === undefined ? undefined : `Saved: ${was || "nothing"}`}
                      aria-selected={within(row, "row") && within(column, "column")}
                      onMouseDown={(event) => onMouseDown(event, { row, column })}
                      onMouseEnter={(event) => event.buttons === 1 && state.typed === undefined && moveTo({ row, column }, true)}
                      onDblClick={editWithin}
                    >
                      {text}
                      {row === active.row && column === active.column && (
                        <input
                          ref={input}
                          type="text"
                          aria-label={`${columns[column]}, row ${row + 1}`}
                          spellcheck={false}
                          autocomplete="off"
                          readOnly={!onWrite}
                          value={typed ?? text}
                          onInput={(event) => type(event.currentTarget.value)}
                          onBlur={commit}
                          {...{ onKeyDown, onPaste, onCopy }}
                        />
                      )}
                    </td>
                  );
                })}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {rows.length > PAGE && (
        <div class="row faint">
          <button disabled={first === 0} onClick={() => moveTo({ ...active, row: first - 1 })}>
            Earlier rows
          </button>
          <button disabled={first + PAGE >= rows.length} onClick={() => moveTo({ ...active, row: first + PAGE })}>
            Later rows
          </button>
          {first + 1} to {Math.min(rows.length, first + PAGE)} of {rows.length}
        </div>
      )}
      {message && (
        <p class="notice" role="alert">
          {message}
        </p>
      )}
    </>
  );
}
