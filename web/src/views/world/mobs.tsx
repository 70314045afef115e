// The sortable table of an audit. Only the rows in sight are on the page, so its size does not matter.
import type { ComponentChildren } from "preact";
import { useMemo, useRef, useState } from "preact/hooks";
import { useKey } from "../../address.ts";
import type { Schema } from "../../api.ts";
import { chance, count, signed, words } from "../../format.ts";
import { Card, type Progress } from "../../ui/card.tsx";
import { CSVButton } from "../../ui/table.tsx";

export type Mob = Schema<"AuditedCreature">;

type Result = Schema<"AuditResult">;

export type Against = Schema<"AuditAgainst">;

export const openFindings = ({ findings }: Pick<Mob, "findings">) =>
  findings.filter((finding) => !finding.allowed).map((finding) => finding.kind);

export function effectiveLevel({ effective_level, beyond }: Mob): string {
  return beyond ? `${beyond === "above" ? "over" : "under"} ${effective_level}` : effective_level.toFixed(1);
}

const gap = (mob: Mob) => mob.effective_level - mob.level;

interface Column {
  key: string;
  width?: number;
  value: (mob: Mob) => string | number;
  cell?: (mob: Mob) => ComponentChildren;
  numeric?: boolean;
}

const COLUMNS: Column[] = [
  { key: "id", width: 80, value: (mob) => mob.id },
  { key: "name", value: (mob) => mob.name },
  { key: "zone", width: 70, numeric: true, value: (mob) => mob.zone ?? "" },
  { key: "level", width: 70, numeric: true, value: (mob) => mob.level },
  { key: "effective_level", width: 120, numeric: true, value: (mob) => mob.effective_level, cell: effectiveLevel },
  {
    key: "gap",
    width: 70,
    numeric: true,
    value: gap,
    cell: (mob) => !mob.beyond && Math.abs(gap(mob)) >= 0.05 && signed(gap(mob), (n) => n.toFixed(1)),
  },
  { key: "findings", value: (mob) => openFindings(mob).map(words).join(", ") },
];

/** The level at which a side first wins its share. */
export function winLevel({ max_level }: Against, level?: number): string {
  return String(level ?? (max_level === undefined ? "" : `not by ${max_level}`));
}

function columnsFor({ against, creatures, zones }: Result): Column[] {
  // A sheet has no zones, and its names may be its ids.
  const lacking = [zones.length === 0 && "zone", creatures.every(({ id, name }) => id === name) && "id"];
  const columns = COLUMNS.filter(({ key }) => !lacking.includes(key));
  if (!against) return columns;
  const own: Column[] = [
    {
      key: "win",
      width: 80,
      numeric: true,
      value: (mob) => mob.win ?? "",
      cell: ({ win, win_margin }) => win !== undefined && chance(win, win_margin),
    },
    {
      key: "win_level",
      width: 90,
      numeric: true,
      value: (mob) => mob.win_level ?? "",
      cell: (mob) => !mob.win_note && winLevel(against, mob.win_level),
    },
  ];
  return columns.filter(({ key }) => key !== "gap").flatMap((column) => (column.key === "level" ? [column, ...own] : column));
}

/** How many creatures the command lists. */
const TOP = 5;

/**
 * The order of the audit command. Against a side, the hardest come first. Otherwise the worst do, except for those
 * that outclass the whole chart: most of them, like shopkeepers, are meant to.
 */
export function inAuditOrder({ creatures, against, max_level }: Result): Mob[] {
  if (against) return creatures.toSorted((a, b) => (a.win ?? 2) - (b.win ?? 2) || a.level - b.level);
  const rank = ({ findings, beyond, level }: Mob) => {
    if (!findings.some(({ allowed, problem, severity }) => !allowed && !problem && severity !== "note")) return 2;
    return beyond === "above" && level <= max_level && creatures.length > TOP ? 1 : 0;
  };
  return creatures.toSorted((a, b) => rank(a) - rank(b));
}

const ROW = 30;
const HEIGHT = 14 * ROW;
/** Of a column that takes what the others leave. */
const LEAST_WIDTH = 160;
const SPARE_ROWS = 10;
const collator = new Intl.Collator("en", { numeric: true });

/** A number that is missing counts as the highest. */
const numberOf = (value: string | number) => (value === "" ? Number.MAX_SAFE_INTEGER : Number(value));

function sorted(mobs: Mob[], columns: Column[], sort: string): Mob[] {
  const column = columns.find(({ key }) => sort === key || sort === `-${key}`);
  if (!column) return mobs;
  const direction = sort.startsWith("-") ? -1 : 1;
  return mobs
    .map((mob) => ({ mob, value: column.value(mob) }))
    .sort(
      (a, b) =>
        direction * (column.numeric ? numberOf(a.value) - numberOf(b.value) : collator.compare(String(a.value), String(b.value))),
    )
    .map(({ mob }) => mob);
}

interface Props {
  result: Result;
  mobs: Mob[];
  chosen?: Mob;
  progress: Progress;
  onChoose: (mob: Mob) => void;
  children: ComponentChildren;
}

export function MobTable({ result, mobs, chosen, progress, onChoose, children }: Props) {
  const [sort, setSort] = useKey("sort", "");
  const columns = useMemo(() => columnsFor(result), [result]);
  const rows = useMemo(() => sorted(mobs, columns, sort), [mobs, columns, sort]);
  const scroller = useRef<HTMLDivElement>(null);
  const [topRow, setTopRow] = useState(0);
  const first = Math.max(0, Math.min(topRow, rows.length - HEIGHT / ROW) - SPARE_ROWS);
  const visible = rows.slice(first, first + HEIGHT / ROW + 2 * SPARE_ROWS);

  const onKeyDown = (event: KeyboardEvent) => {
    const move = { ArrowDown: 1, ArrowUp: -1, PageDown: 10, PageUp: -10, Home: -rows.length, End: rows.length + 1 }[event.key];
    const index = Math.max(0, Math.min(rows.length - 1, rows.findIndex((mob) => mob === chosen) + (move ?? 0)));
    const next = rows[index];
    if (!move || !next || !scroller.current) return;
    event.preventDefault();
    onChoose(next);
    scroller.current.scrollTop = Math.min(index * ROW, Math.max(scroller.current.scrollTop, (index + 2) * ROW - HEIGHT));
  };
  const values = () => rows.map((mob) => Object.fromEntries(columns.map(({ key, value }) => [key, value(mob)])));
  return (
    <Card
      wide
      title="Creatures"
      progress={progress}
      note={`${count(rows.length, "creature")}${sort ? "" : result.against ? ", hardest first" : ", worst first"}.`}
      tools={<CSVButton title="Creatures" rows={values} />}
    >
      <div class="toolbar">{children}</div>
      <div
        ref={scroller}
        class="scroll mobs"
        style={{ height: `${HEIGHT}px`, "--row": `${ROW}px` }}
        tabIndex={0}
        role="group"
        aria-label="Creatures. The arrow keys choose one."
        onScroll={(event) => setTopRow(Math.floor(event.currentTarget.scrollTop / ROW))}
        onKeyDown={onKeyDown}
      >
        <table
          aria-rowcount={rows.length + 1}
          style={{ minWidth: `${columns.reduce((sum, { width = LEAST_WIDTH }) => sum + width, 0)}px` }}
        >
          <thead>
            <tr>
              {columns.map(({ key, width, numeric }) => (
                <th
                  class={numeric ? "number" : undefined}
                  style={{ width: width ? `${width}px` : "auto" }}
                  aria-sort={sort === key ? "ascending" : sort === `-${key}` ? "descending" : "none"}
                >
                  <button
                    class="quiet"
                    value={key}
                    onClick={() => setSort(sort === key ? `-${key}` : sort === `-${key}` ? "" : key)}
                  >
                    {words(key)}
                  </button>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            <tr aria-hidden="true" style={{ height: `${first * ROW}px` }} />
            {visible.map((mob, i) => (
              <tr key={first + i} aria-rowindex={first + i + 2} aria-selected={mob === chosen} onClick={() => onChoose(mob)}>
                {columns.map(({ cell, value, numeric }) => (
                  <td class={numeric ? "number" : undefined}>{(cell ?? value)(mob)}</td>
                ))}
              </tr>
            ))}
            <tr aria-hidden="true" style={{ height: `${(rows.length - first - visible.length) * ROW}px` }} />
          </tbody>
        </table>
      </div>
    </Card>
  );
}
