// How a fight stands after some of its events.
import type { Event } from "./story.ts";

export interface Fighter {
  side: string;
  hp: number;
  /** The most that it has been seen with. */
  full: number;
  statuses: Set<string>;
  state: "standing" | "fallen" | "gone" | "fled";
  /** The action that summoned it, or brought it in from reserve. */
  joinedBy?: string;
  /** The creature that it has become. */
  form?: string;
  /** What it has chosen for this round, and has yet to use. */
  declared: Event[];
}

function setHP(fighter: Fighter, hp: number) {
  fighter.hp = Math.max(0, hp);
  fighter.full = Math.max(fighter.full, hp);
}

/** Takes in an event whose actor is `fighter`. */
function befall(fighter: Fighter, event: Event, staying: string[]) {
  const { kind, name = "", left } = event;
  if (kind === "entered" || (kind === "changed" && name === "hp")) setHP(fighter, left);
  if (kind === "entered") fighter.state = left > 0 ? "standing" : "fallen";
  if (kind === "declared") fighter.declared.push(event);
  if ((kind === "used" || kind === "wasted") && event.cause_kind === "action") fighter.declared.shift();
  if (["skipped", "fell", "left", "became"].includes(kind)) fighter.declared = [];
  if (kind === "ended") fighter.statuses.delete(name);
  if (kind === "became") fighter.form = name;
  if (kind === "left") fighter.state = left > 0 ? "fled" : "gone";
  if (kind === "fell") {
    fighter.state = "fallen";
    fighter.statuses = new Set([...fighter.statuses].filter((status) => staying.includes(status)));
  }
}

/**
 * Everyone who has appeared in the fight under way, the left side first. That side brings its wounds and statuses from
 * fight to fight, but not its summons. The fallen keep the statuses in `staying`.
 */
export function sceneAfter(events: Event[], staying: string[]): [string, Fighter][] {
  let scene = new Map<string, Fighter>();
  let before = scene;
  events.forEach((event, i) => {
    const { kind, side, actor, name = "", left } = event;
    const last = events[i - 1];
    if (event.stage !== last?.stage) [before, scene] = [scene, new Map()];
    if (event.round !== last?.round) scene.forEach((fighter) => (fighter.declared = []));
    const carried = side === "left" && event.round === 0 ? before.get(actor) : undefined;
    const fighter = scene.get(actor) ?? carried ?? { side, hp: 0, full: 0, statuses: new Set(), state: "standing", declared: [] };
    if (carried || kind === "entered") scene.set(actor, fighter);
    if (kind === "entered") fighter.joinedBy = event.cause;
    befall(fighter, event, staying);

    const target = scene.get(event.target ?? "");
    if (!target) return;
    if (kind === "hit" || kind === "healed" || kind === "revived") setHP(target, left);
    if (kind === "revived" || (kind === "healed" && left > 0)) target.state = "standing";
    if (kind === "applied") target.statuses.add(name);
  });
  return [...scene].sort(([, a], [, b]) => Number(a.side === "right") - Number(b.side === "right"));
}

export interface Turn {
  /** Its place among the steps. */
  step: number;
  event: Event;
}

/** The turns on the timeline of the fight that a step is in: at most `most`, around that step. */
export function turnsAround(steps: Event[][], step: number, most: number): Turn[] {
  const stage = steps[step]?.[0]?.stage;
  const turns: Turn[] = [];
  steps.forEach(([event], step) => {
    if (!event?.tick || event.stage !== stage) return;
    const acts =
      ["waited", "skipped"].includes(event.kind) || (["used", "wasted"].includes(event.kind) && event.cause_kind === "action");
    const last = turns.at(-1)?.event;
    if (acts && (last?.tick !== event.tick || last.actor !== event.actor)) turns.push({ step, event });
  });
  // The window moves by halves, so that a turn does not slide away from the pointer at every step.
  const past = turns.filter((turn) => turn.step <= step).length;
  const from = Math.max(0, Math.min(turns.length - most, (Math.round(past / (most / 2)) - 1) * (most / 2)));
  return turns.slice(from, from + most);
}
