// The pictures of a replay: who stands how, and who acts when.
import { useBench } from "../../bench.ts";
import { colour } from "../../charts/lines.ts";
import { number, percent } from "../../format.ts";
import { Meter } from "../../ui/controls.tsx";
import { Table } from "../../ui/table.tsx";
import { sceneAfter, turnsAround } from "./scene.ts";
import { phrase, type Event } from "./story.ts";

const MOST_TURNS = 40;
const MOST_OPTIONS = 5;

const sideColour = (side: string) => colour(side === "left" ? 0 : 1);

export function Scene({ events }: { events: Event[] }) {
  const staying = useBench().ruleset.statuses.flatMap(({ name, label = name, stays }) => (stays ? label : []));
  return (
    <ul class="scene" aria-label="Hit points">
      {sceneAfter(events, staying).map(([label, { side, hp, full, statuses, state, joinedBy, form, declared }]) => (
        <li class={state === "standing" ? undefined : "out"}>
          <span class="grow">
            {label} {form && `(now ${form})`} {state !== "standing" && <span class="badge faint">{state}</span>}{" "}
            {[...statuses].map((status) => (
              <span class="badge bad">{status}</span>
            ))}
            {joinedBy && <small>brought by {joinedBy}</small>}
            {declared.map(({ cause, target }) => (
              <small>
                will use {cause}
                {target && target !== label && ` on ${target}`}
              </small>
            ))}
          </span>
          <output>{number(hp)}</output>
          <Meter share={hp / (full || 1)} colour={sideColour(side)} />
        </li>
      ))}
    </ul>
  );
}

/** What best play chose among in one step, and how each choice would have gone. */
export function Decisions({ events }: { events: Event[] }) {
  return (
    <>
      {events
        .flatMap(({ decisions = [] }) => decisions)
        .map(({ creature, options }) => (
          <Table
            rows={options.slice(0, MOST_OPTIONS)}
            columns={[
              {
                title: `${creature}'s choices`,
                cell: ({ action, target, by_list, taken }) => {
                  const text = (action || (by_list ? "follow its list" : "wait")) + (target ? ` on ${target}` : "");
                  return taken ? <strong>✓ {text}</strong> : text;
                },
              },
              { title: "Win", numeric: true, cell: ({ win }) => percent(win) },
              { title: "Rounds", numeric: true, cell: ({ rounds }) => rounds.toFixed(1) },
            ]}
          />
        ))}
    </>
  );
}

/** A lane for each creature, with a mark at each of its turns. Only a fight on a timeline has any. */
export function Timeline({ steps, step, onStep }: { steps: Event[][]; step: number; onStep: (step: number) => void }) {
  const turns = turnsAround(steps, step, MOST_TURNS);
  if (turns.length === 0) return null;
  const [first = 0, last = 0] = [turns[0]?.event.tick, turns.at(-1)?.event.tick];
  const current = turns.findLast((turn) => turn.step <= step);
  const bySide = turns.toSorted((a, b) => a.event.side.localeCompare(b.event.side));
  return (
    <div class="timeline" role="group" aria-label="Timeline">
      {[...Map.groupBy(bySide, ({ event }) => event.actor)].map(([actor, own]) => (
        <>
          <span>{actor}</span>
          <div class="lane">
            {own.map((turn) => {
              const { tick = 0, side } = turn.event;
              const label = `Tick ${tick}: ${phrase(turn.event)}`;
              return (
                <button
                  class={turn.step > step ? "later" : undefined}
                  style={{ left: `${(100 * (tick - first)) / (last - first || 1)}%`, "--side": sideColour(side) }}
                  tabIndex={-1}
                  title={label}
                  aria-label={label}
                  aria-current={turn === current ? "step" : undefined}
                  onClick={() => onStep(turn.step)}
                />
              );
            })}
          </div>
        </>
      ))}
      <span />
      <p class="row faint">
        <span class="grow">tick {first}</span>
        <span>tick {last}</span>
      </p>
    </div>
  );
}
