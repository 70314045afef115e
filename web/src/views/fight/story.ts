// The events of a replay as sentences and steps.
import type { Schema } from "../../api.ts";
import { count, number, percent, signed, words } from "../../format.ts";

/** An event, with the choices of best play that came just before it. */
export type Event = Schema<"Event"> & { decisions?: Schema<"Decision">[] };

/** Everyone is at the fight's level unless it says otherwise, and a log is easier to read without it. */
export function withoutLevel(level: number | undefined, events: Event[], decisions: Schema<"Decision">[]): Event[] {
  const short = (label = "") => label.replace(/@[\d.]+/, (at) => (at === `@${level}` ? "" : at));
  const shortened = events.map((event) => ({
    ...event,
    ...{ actor: short(event.actor), target: short(event.target), name: short(event.name) },
    decisions: [] as Schema<"Decision">[],
  }));
  for (const { event, creature, options } of decisions) {
    const aimed = options.map((option) => ({ ...option, target: short(option.target) }));
    shortened[event]?.decisions.push({ event, creature: short(creature), options: aimed });
  }
  return shortened;
}

const on = ({ actor, target }: Event) => (target && target !== actor ? ` on ${target}` : "");

export function phrase(event: Event): string {
  const { actor, target, cause, name, amount, left } = event;
  const through = event.cause_kind === "status" ? ` from ${cause}` : "";
  switch (event.kind) {
    case "entered":
      return `${actor} ${cause ? "joins the fight" : "enters"} with ${number(left)} hp`;
    case "rested":
      return `${actor} rests (${cause})`;
    case "initiative":
      return `${actor} has initiative ${number(amount)}`;
    case "declared":
      return `${actor} chooses ${cause}${on(event)}`;
    case "changed":
      return `${actor}: ${name} ${signed(amount)}, to ${number(left)}`;
    case "skipped":
      return `${actor} loses the turn to ${name}`;
    case "passed":
      return `${actor} passes over ${cause}`;
    case "waited":
      return `${actor} waits`;
    case "rolled":
      return `${actor} rolls${cause ? ` for ${words(cause)}` : ""}`;
    case "used":
      return `${actor} ${event.cause_kind === "reaction" ? "reacts with" : "uses"} ${cause}${event.named && event.named !== cause ? ` (for ${event.named})` : ""}`;
    case "wasted":
      return `${actor} wastes ${cause} (${words(event.reason ?? "")})`;
    case "paid":
      return `pays ${number(amount)} ${name}`;
    case "cancelled":
      return `${cause} does not land on ${target}`;
    case "lessened":
      return `${cause} does ${number(amount)} less to ${target}`;
    case "redirected":
      return `${cause} is turned onto ${target}`;
    case "hit":
      return amount > 0
        ? `${target} takes ${number(amount)}${through}${event.absorbed ? ` (${number(event.absorbed)} absorbed)` : ""}`
        : `${target} is unhurt`;
    case "healed":
      return `${target} heals ${number(amount)}${through}`;
    case "applied":
      return `${target} gets ${name}${amount === 1 ? "" : ` (${count(amount, "stack")})`}`;
    case "reduced":
      return `${name} on ${target} drops to ${count(amount, "stack")}`;
    case "ended":
      return `${name} ends on ${actor}`;
    case "pushed":
      return `${target}'s next turn comes ${count(Math.abs(amount), "tick")} ${amount > 0 ? "later" : "sooner"}`;
    case "became":
      return `${actor} becomes ${name}`;
    case "fell":
      return `${actor} falls`;
    case "revived":
      return `${target} gets up with ${number(left)} hp`;
    case "left":
      return `${actor} ${left > 0 ? "leaves the fight" : "is gone"}`;
  }
}

/** A step in a sentence. Rolls that came to nothing need no words after those of their action. */
export function tell(step: Event[]): string {
  return `${step.flatMap((event, i) => (event.kind === "rolled" && i > 0 ? [] : phrase(event))).join(", ")}.`;
}

export function rollText({ name, formula, chance, dice, value }: Event["rolls"][number]): string[] {
  if (!formula) return [];
  if (formula === "chance") return [`${name ?? "chance"} ${percent(chance ?? 0, 0)} ${value ? "✓" : "✗"}`];
  const faces = dice && dice.length > 1 && dice.length <= 8 ? ` (${dice.join(" ")})` : "";
  return [`${formula === "pick" ? (name ?? formula) : formula} = ${number(value)}${faces}`];
}

/** The kinds of event that everyone has at once, when a round starts. */
const AT_ONCE = ["initiative", "declared"];
const OPENERS = [...AT_ONCE, "used", "wasted", "passed", "waited", "skipped", "rested"];
/** The kinds whose actor is the one that the cause befalls. */
const SUFFERED = ["entered", "left", "became", "changed"];

function belongs(event: Event, first: Event): boolean {
  if (event.stage !== first.stage || event.round !== first.round || event.tick !== first.tick) return false;
  if (event.round === 0) return true;
  if (AT_ONCE.includes(first.kind)) return event.kind === first.kind;
  if (OPENERS.includes(event.kind)) return false;
  return event.kind === "fell" || (event.cause === first.cause && (event.actor === first.actor || SUFFERED.includes(event.kind)));
}

/** Groups events into steps: all that comes before a fight's first round, a round's choices, and each action with what it did. */
export function stepsOf(events: Event[]): Event[][] {
  const steps: Event[][] = [];
  for (const event of events) {
    const step = steps.at(-1);
    if (step?.[0] && belongs(event, step[0])) step.push(event);
    else steps.push([event]);
  }
  return steps;
}
