// Stepping through one of the sampled fights.
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { update, useKey, useNumber } from "../../address.ts";
import type { Request, Schema } from "../../api.ts";
import { colour } from "../../charts/lines.ts";
import { count, number, percent, signed, words } from "../../format.ts";
import { useJob } from "../../job.ts";
import { Card } from "../../ui/card.tsx";
import { ErrorNotice, Meter, Slider, TextInput, Toggle } from "../../ui/controls.tsx";

type Event = Schema<"Event">;

/** How many steps of the log are on the page, around the current one. */
const WINDOW = 150;

const OUTCOMES = {
  win: "a win",
  loss: "a loss",
  both_out: "a draw with both sides out",
  out_of_rounds: "a draw on time",
  failed: "an error",
};

function phrase(event: Event): string {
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

function rollText({ name, formula, chance, dice, value }: Event["rolls"][number]): string[] {
  if (!formula) return [];
  if (formula === "chance") return [`${name ?? "chance"} ${percent(chance ?? 0, 0)} ${value ? "✓" : "✗"}`];
  return [
    `${formula === "pick" ? (name ?? formula) : formula} = ${dice && dice.length > 1 && dice.length <= 8 ? `${number(value)} (${dice.join(" ")})` : number(value)}`,
  ];
}

/** Groups events into steps: the entrance, and each action with what it did. */
function stepsOf(events: Event[]): Event[][] {
  const steps: Event[][] = [];
  for (const event of events) {
    const step = steps.at(-1);
    const first = step?.[0];
    const together = ["entered", "initiative", "rested"].includes(event.kind) && event.kind === first?.kind;
    const follows =
      event.kind === "fell" ||
      (["paid", "hit", "healed", "applied", "changed"].includes(event.kind) && event.cause === first?.cause);
    if (step && (together || follows)) step.push(event);
    else steps.push([event]);
  }
  return steps;
}

/** Everyone in the fight under way after some events, with their hit points and statuses. */
function sceneAfter(events: Event[]) {
  const scene = new Map<string, { side: string; hp: number; full: number; statuses: Set<string> }>();
  const stage = events.findLast((event) => event.kind === "entered")?.stage;
  for (const event of events.filter((event) => event.stage === stage)) {
    const { kind, actor, target = "", left, name = "" } = event;
    if (kind === "entered") scene.set(actor, { side: event.side, hp: left, full: left, statuses: new Set() });
    if (kind === "applied") scene.get(target)?.statuses.add(name);
    if (kind === "ended") scene.get(actor)?.statuses.delete(name);
    const changed = kind === "hit" || kind === "healed" ? scene.get(target) : undefined;
    if (changed) Object.assign(changed, { hp: Math.max(0, left), full: Math.max(changed.full, left) });
  }
  return [...scene];
}

export function Replay({ request }: { request: Omit<Request<"replay">, "replay"> }) {
  const [replay] = useKey("replay", "1");
  const answer = useJob("replay", { ...request, replay });
  const { data } = answer;
  const steps = useMemo(() => {
    // Everyone is at the fight's level unless it says otherwise, and a log is easier to read without it.
    const short = (label = "") => label.replace(/@[\d.]+/, (at) => (at === `@${request.level}` ? "" : at));
    return stepsOf(data?.events.map((event) => ({ ...event, actor: short(event.actor), target: short(event.target) })) ?? []);
  }, [data, request.level]);
  const [wanted, setStep] = useNumber("step", 0);
  const step = Math.max(0, Math.min(Math.floor(wanted), steps.length - 1));
  const choose = (replay: string) => update({ replay, step: undefined });

  const log = useRef<HTMLOListElement>(null);
  useLayoutEffect(() => {
    const current = log.current?.querySelector<HTMLElement>("[aria-current]");
    if (current) log.current?.scrollTo({ top: current.offsetTop - log.current.clientHeight / 2 });
  }, [step]);
  const from = Math.max(0, step - WINDOW / 2);

  return (
    <Card
      wide
      title="Replay"
      note={data && `Fight ${data.number} of seed ${data.seed}: ${OUTCOMES[data.outcome]} in ${count(data.rounds, "round")}.`}
      progress={answer}
    >
      <div class="toolbar">
        <div class="row">
          <button disabled={step === 0} onClick={() => setStep(step - 1)}>
            Back
          </button>
          <button class="primary" disabled={step >= steps.length - 1} onClick={() => setStep(step + 1)}>
            Next
          </button>
        </div>
        <Slider label="Step" min={0} max={steps.length - 1} value={step} onChange={setStep} />
        <div class="row grow end">
          {["worst", "median", "best"].map((rank) => (
            <Toggle
              label={rank}
              hint="Of all the fights that sampling counts"
              value={replay === rank}
              onChange={() => choose(rank)}
            />
          ))}
          <TextInput label="Number of the fight" class="short" value={String(data?.number ?? "")} onChange={choose} />
          <button onClick={() => choose(String((data?.number ?? 0) + 1))}>Another</button>
        </div>
      </div>
      <div class="replay">
        <ul class="scene" aria-label="Hit points">
          {sceneAfter(steps.slice(0, step + 1).flat()).map(([label, { side, hp, full, statuses }]) => (
            <li class={hp > 0 ? undefined : "out"}>
              <span class="grow">
                {label}{" "}
                {[...statuses].map((status) => (
                  <span class="badge bad">{status}</span>
                ))}
              </span>
              <output>{number(hp)}</output>
              <Meter share={hp / full} colour={colour(side === "left" ? 0 : 1)} />
            </li>
          ))}
        </ul>
        <ol class="log" ref={log}>
          {steps.slice(from, from + WINDOW).map((events, i) => (
            <li
              aria-current={from + i === step ? "step" : undefined}
              class={from + i > step ? "later" : undefined}
              onClick={() => setStep(from + i)}
            >
              <span class="faint">{events[0]?.round ? `R${events[0].round}` : ""}</span>
              <span>
                {events.map(phrase).join(", ")}.{" "}
                <code class="faint">{events.flatMap((event) => event.rolls.flatMap(rollText)).join(" · ")}</code>
              </span>
            </li>
          ))}
        </ol>
      </div>
      <ErrorNotice text={data?.errors?.map((problem) => problem.message).join("\n")} />
    </Card>
  );
}
