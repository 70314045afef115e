// Stepping through the events of a fight.
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { useNumber } from "../../address.ts";
import type { Schema } from "../../api.ts";
import { Slider } from "../../ui/controls.tsx";
import { Decisions, Scene, Timeline } from "./stage.tsx";
import { rollText, stepsOf, tell, withoutLevel, type Event } from "./story.ts";

/** How many steps of the log are on the page, around the current one. */
const WINDOW = 150;

interface Props {
  events?: Event[];
  decisions?: Schema<"Decision">[];
  /** The names of a run's fights. */
  stages?: string[];
  /** The fight's level, which goes without saying. */
  level?: number;
  /** More for the toolbar. */
  children?: ComponentChildren;
}

export function Player({ events, decisions, stages = [], level, children }: Props) {
  const steps = useMemo(() => stepsOf(withoutLevel(level, events ?? [], decisions ?? [])), [events, decisions, level]);
  const [wanted, setStep] = useNumber("step", 0);
  const step = Math.max(0, Math.min(Math.floor(wanted), steps.length - 1));

  const log = useRef<HTMLOListElement>(null);
  useLayoutEffect(() => {
    const current = log.current?.querySelector<HTMLElement>("[aria-current]");
    if (current) log.current?.scrollTo({ top: current.offsetTop - log.current.clientHeight / 2 });
  }, [step]);
  const from = Math.max(0, step - WINDOW / 2);

  return (
    <>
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
        {children}
      </div>
      <div class="replay">
        <div class="stack">
          <Scene events={steps.slice(0, step + 1).flat()} />
          <Decisions events={steps[step] ?? []} />
        </div>
        <ol class="log" ref={log}>
          {steps.slice(from, from + WINDOW).map((events, i) => (
            <li
              aria-current={from + i === step ? "step" : undefined}
              class={from + i > step ? "later" : undefined}
              onClick={() => setStep(from + i)}
            >
              <Entry events={events} stages={stages} />
            </li>
          ))}
        </ol>
      </div>
      <Timeline steps={steps} step={step} onStep={setStep} />
    </>
  );
}

function Entry({ events, stages }: { events: Event[]; stages: string[] }) {
  const { round = 0, tick, stage = 1 } = events[0] ?? {};
  return (
    <>
      <span class="faint">
        {round > 0 && `R${round}`}
        {tick && <small>tick {tick}</small>}
      </span>
      <span>
        {stages.length > 1 && round === 0 && (
          <strong class="stage">
            Fight {stage} of {stages.length}: {stages[stage - 1]}
          </strong>
        )}
        {tell(events)} <code class="faint">{events.flatMap((event) => event.rolls.flatMap(rollText)).join(" · ")}</code>
      </span>
    </>
  );
}
