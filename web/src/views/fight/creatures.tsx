// How each creature of a fight fares.
import type { ComponentChildren } from "preact";
import type { Schema } from "../../api.ts";
import { colour } from "../../charts/lines.ts";
import { chance, number, percent, words } from "../../format.ts";
import { Card } from "../../ui/card.tsx";
import { Meter } from "../../ui/controls.tsx";
import { Remarks } from "../../ui/notes.tsx";
import { Table, type Column } from "../../ui/table.tsx";
import { fighters, isBorne, type StageProps } from "./odds.tsx";

type Fighter = ReturnType<typeof fighters>[number];

const UNUSED: Record<string, string> = {
  condition: "its condition does not hold",
  cost: "too dear",
  shadowed: "an earlier action comes first",
  cooldown: "cooling down",
  not_chosen: "another is chosen",
  not_picked: "another is picked",
  untriggered: "not triggered",
  no_turn: "it gets no turn",
};

function neverUsed({ label, actions }: Fighter, sampled: boolean): string {
  const byReason = Map.groupBy(
    actions.filter(({ unused }) => unused),
    ({ unused = "" }) => UNUSED[unused] ?? words(unused),
  );
  const parts = [...byReason].map(([reason, own]) => `${own.map(({ name }) => name).join(", ")} (${reason})`);
  return parts.length > 0 ? `${sampled ? `In no sample does ${label} use` : `${label} never uses`} ${parts.join("; ")}.` : "";
}

const total = ({ actions }: Fighter, key: "damage" | "healing" | "hits" | "attempts" | "revivals" | "arrivals") =>
  actions.reduce((sum, action) => sum + (isBorne(action) ? 0 : (action[key] ?? 0)), 0);

function largestHit({ actions }: Fighter): ComponentChildren {
  const hits = actions.filter((action) => action.hits > 0 && !isBorne(action));
  const largest = hits.length > 0 && number(Math.max(...hits.map((action) => action.largest_hit)));
  return hits.some((action) => action.largest_is_seen) ? <span title="The largest that was sampled">{largest}+</span> : largest;
}

/** What a creature has left, and is likely to be under, whatever the outcome. */
function endState({ any: end }: Schema<"EndStates">): string {
  const statuses = Object.entries(end?.statuses ?? {}).filter(([, p]) => p >= 0.05);
  return [
    ...Object.entries({ hp: end?.hp, ...end?.resources }).flatMap(([name, left]) => (left ? `${number(left)} ${name}` : [])),
    ...statuses.map(([name, p]) => `${name} ${percent(p, 0)}`),
  ].join(", ");
}

/** `margin` is that of a sampled fight. */
export function Creatures({ stage, margin, progress }: StageProps & { margin?: number }) {
  const all = fighters(stage);
  const share = (p: number, side: number) => (
    <>
      {chance(p, margin)} <Meter share={p} colour={colour(side)} />
    </>
  );
  const amount = (title: string, key: Parameters<typeof total>[1]) => ({
    title,
    numeric: true,
    cell: (fighter: Fighter) => total(fighter, key) > 0 && number(total(fighter, key)),
  });
  const columns: Column<Fighter>[] = [
    {
      title: "Creature",
      cell: ({ side, label, present }) => (
        <span class="nowrap">
          <i class="dot" style={{ background: colour(side) }} title={side ? "Right" : "Left"} /> {label}
          {present < 1 - 1e-9 && <span class="faint"> there {percent(present, 0)} of the time</span>}
        </span>
      ),
    },
    { title: "Hit points", numeric: true, cell: ({ stat_block }) => stat_block.stats.hp && number(stat_block.stats.hp.mean) },
    { title: "Falls", numeric: true, cell: ({ falls, side }) => share(falls, side) },
    { title: "Flees", numeric: true, cell: ({ flees, side }) => flees && share(flees, side) },
    {
      title: "Hits",
      numeric: true,
      cell: (fighter) => total(fighter, "attempts") > 0 && percent(total(fighter, "hits") / total(fighter, "attempts"), 0),
    },
    amount("Damage", "damage"),
    { title: "Largest hit", numeric: true, cell: largestHit },
    amount("Healing", "healing"),
    amount("Revives", "revivals"),
    amount("Brings in", "arrivals"),
    { title: "Ends with", cell: ({ end }) => endState(end) },
  ];
  return (
    <Card wide title="Who does what" note="In an average fight." progress={progress}>
      <Table rows={all} columns={columns.filter(({ cell }) => all.some(cell))} />
      <Remarks lines={all.map((fighter) => neverUsed(fighter, margin !== undefined))} />
    </Card>
  );
}
