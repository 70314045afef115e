// The events of a replay as sentences, steps and scenes.
import type { Schema } from "../../api.ts";
import { number, percent, signed, words } from "../../format.ts";

export type Event = Schema<"Event">;

export function phrase(event: Event): string {
  const { actor, target, cause, name, amount, left } = event;
  const through = event.cause_kind === "status" ? ` from ${cause}` : "";
  switch (event.kind) {
    case "entered":
      return `${actor} enters with ${number(left)} hp`;
    case "rested":
      return `${actor} rests (${cause})`;
    case "initiative":
      return `${actor} rolls ${number(amount)} for initiative`;
    case "changed":
      return `${actor}: ${name} ${signed(amount)}, to ${number(left)}`;
    case "skipped":
      return `${actor} loses the turn to ${name}`;
    case "passed":
      return `${actor} passes over ${cause}`;
    case "waited":
      return `${actor} waits`;
    case "used":
      return `${actor} uses ${cause}${event.named && event.named !== cause ? ` (for ${event.named})` : ""}`;
    case "wasted":
      return `${actor} wastes ${cause} (${words(event.reason ?? "")})`;
    case "paid":
      return `pays ${number(amount)} ${name}`;
    case "hit":
      return amount > 0
        ? `${target} takes ${number(amount)}${through}${event.absorbed ? ` (${number(event.absorbed)} absorbed)` : ""}`
        : `${target} is unhurt`;
    case "healed":
      return `${target} heals ${number(amount)}${through}`;
    case "applied":
      return `${target} gains ${name}`;
    case "ended":
      return `${name} ends on ${actor}`;
    case "fell":
      return `${actor} falls`;
  }
}

export function rollText({ name, formula, chance, dice, value }: Event["rolls"][number]): string[] {
  if (!formula) return [];
  if (formula === "chance") return [`${name ?? "chance"} ${percent(chance ?? 0, 0)} ${value ? "✓" : "✗"}`];
  return [
    `${formula === "pick" ? (name ?? formula) : formula} = ${dice && dice.length > 1 && dice.length <= 8 ? `${number(value)} (${dice.join(" ")})` : number(value)}`,
  ];
}

/** Groups events into steps: all that comes before a fight's first round, and then each action with what it did. */
export function stepsOf(events: Event[]): Event[][] {
  const steps: Event[][] = [];
  for (const event of events) {
    const step = steps.at(-1);
    const first = step?.[0];
    const together =
      event.round === first?.round && (event.round === 0 || (event.kind === "initiative" && first.kind === event.kind));
    const follows =
      event.kind === "fell" ||
      (["paid", "hit", "healed", "applied", "changed"].includes(event.kind) &&
        event.cause === first?.cause &&
        event.actor === first?.actor);
    if (step && event.stage === first?.stage && (together || follows)) step.push(event);
    else steps.push([event]);
  }
  return steps;
}

export interface Fighter {
  side: string;
  hp: number;
  /** The most that it has been seen with. */
  full: number;
  statuses: Set<string>;
}

/** Everyone in the fight under way after some events. The left side brings its wounds and statuses from fight to fight. */
export function sceneAfter(events: Event[]): [string, Fighter][] {
  const scene = new Map<string, Fighter>();
  const setHP = (fighter: Fighter | undefined, hp: number) =>
    fighter && Object.assign(fighter, { hp: Math.max(0, hp), full: Math.max(fighter.full, hp) });
  events.forEach(({ kind, stage, side, actor, target = "", left, name = "" }, i) => {
    if (stage !== events[i - 1]?.stage) scene.forEach((fighter, label) => fighter.side === "right" && scene.delete(label));
    if (kind === "entered" && !scene.has(actor)) scene.set(actor, { side, hp: 0, full: 0, statuses: new Set() });
    if (kind === "entered") setHP(scene.get(actor), left);
    if (kind === "hit" || kind === "healed") setHP(scene.get(target), left);
    if (kind === "applied") scene.get(target)?.statuses.add(name);
    if (kind === "ended") scene.get(actor)?.statuses.delete(name);
    if (kind === "fell") scene.get(actor)?.statuses.clear();
  });
  return [...scene];
}
