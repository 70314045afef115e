// Stepping through one of the sampled fights.
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { update, useKey, useNumber } from "../../address.ts";
import type { Request, Schema } from "../../api.ts";
import { count } from "../../format.ts";
import { useJob } from "../../job.ts";
import { Card } from "../../ui/card.tsx";
import { ErrorNotice, Slider, TextInput, Toggle } from "../../ui/controls.tsx";
import { Scene, Timeline } from "./stage.tsx";
import { rollText, stepsOf, tell } from "./story.ts";

/** How many steps of the log are on the page, around the current one. */
const WINDOW = 150;

const OUTCOMES = {
  win: "a win",
  loss: "a loss",
  both_out: "a draw with both sides out",
  out_of_rounds: "a draw on time",
  failed: "an error",
};

function summary({ number, seed, outcome, rounds, stages, events, rank, among }: Schema<"ReplayResult">): string {
  const last = events.at(-1)?.stage ?? 1;
  const where = stages.length > 1 && outcome !== "win" ? `, at ${stages[last - 1]} (fight ${last} of ${stages.length})` : "";
  const ranked = rank ? ` It is the ${rank} of ${count(among ?? 0, "sample")}.` : "";
  return `${stages.length > 1 ? "Run" : "Fight"} ${number} of seed ${seed}: ${OUTCOMES[outcome]} in ${count(rounds, "round")}${where}.${ranked}`;
}

export function Replay({ request }: { request: Omit<Request<"replay">, "replay"> }) {
  const [replay] = useKey("replay", "1");
  const answer = useJob("replay", { ...request, replay });
  const { data } = answer;
  const steps = useMemo(() => {
    // Everyone is at the fight's level unless it says otherwise, and a log is easier to read without it.
    const short = (label = "") => label.replace(/@[\d.]+/, (at) => (at === `@${request.level}` ? "" : at));
    return stepsOf(
      data?.events.map((event) => ({
        ...event,
        actor: short(event.actor),
        target: short(event.target),
        name: short(event.name),
      })) ?? [],
    );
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
    <Card wide title="Replay" note={data && summary(data)} progress={answer}>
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
        <Scene events={steps.slice(0, step + 1).flat()} />
        <ol class="log" ref={log}>
          {steps.slice(from, from + WINDOW).map((events, i) => (
            <li
              aria-current={from + i === step ? "step" : undefined}
              class={from + i > step ? "later" : undefined}
              onClick={() => setStep(from + i)}
            >
              <span class="faint">
                {events[0]?.round ? `R${events[0].round}` : ""}
                {events[0]?.tick && <small>tick {events[0].tick}</small>}
              </span>
              <span>
                {data && data.stages.length > 1 && events[0]?.round === 0 && (
                  <strong class="stage">
                    Fight {events[0].stage} of {data.stages.length}: {data.stages[events[0].stage - 1]}
                  </strong>
                )}
                {tell(events)} <code class="faint">{events.flatMap((event) => event.rolls.flatMap(rollText)).join(" · ")}</code>
              </span>
            </li>
          ))}
        </ol>
      </div>
      <Timeline steps={steps} step={step} onStep={setStep} />
      <ErrorNotice text={data?.errors?.map((problem) => problem.message).join("\n")} />
    </Card>
  );
}
