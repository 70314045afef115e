// Choosing what may change, running the tuner, and taking its numbers.
import { useEffect, useRef, useState } from "preact/hooks";
import { update, useAddress } from "../../address.ts";
import { messageOf, tune, type Result } from "../../api.ts";
import { useBench } from "../../bench.ts";
import { count, list, sentence } from "../../format.ts";
import { Card } from "../../ui/card.tsx";
import { Diff, ErrorNotice } from "../../ui/controls.tsx";
import { Menu } from "../../ui/menu.tsx";

/** A result, and what it was worked out from. */
interface Found {
  result: Result<"tune">;
  from: string;
}

/** Only a proof says "cannot". */
function verdictOf({ outcome, goals, changes }: Result<"tune">): string {
  const how = `by changing ${count(changes.length, "number")}`;
  const success = goals.every(({ verdict }) => verdict === "met") ? "Every goal is met" : "No goal is missed";
  if (outcome === "met") return `${success} ${changes.length > 0 ? how : "with the numbers in the files"}.`;
  const failure = outcome === "impossible" ? "The goals cannot all be met" : "No answer was found";
  if (changes.length === 0) return `${failure}, and no change that was tried comes closer.`;
  return `${failure}. The closest that was tried misses ${goals.filter(({ ok }) => !ok).length} of ${goals.length}, ${how}.`;
}

export function Tuner() {
  const { ruleset, setup, workspace, sliders, drafts } = useBench();
  const vary = list(useAddress().vary) ?? Object.keys(setup.set);
  const [share, setShare] = useState<number>();
  const [found, setFound] = useState<Found>();
  const [error, setError] = useState<string>();
  const running = useRef<AbortController>(undefined);
  useEffect(() => () => running.current?.abort(), []);

  const from = JSON.stringify([workspace.revision, setup]);
  const start = async () => {
    const { signal } = (running.current = new AbortController());
    setShare(0);
    setFound(undefined);
    setError(undefined);
    try {
      setFound({ from, result: await tune({ ...setup, vary }, signal, setShare) });
    } catch (error) {
      if (!signal.aborted) setError(messageOf(error));
    }
    setShare(undefined);
  };

  // Plain params go to the sliders. Anything else needs the files' text, so it becomes drafts.
  const apply = async ({ params, changes, files }: Result<"tune">) => {
    const isSlider = (name: string) => ruleset.params.some((param) => param.name === name);
    update({ vary: vary.join(",") });
    setFound(undefined);
    if (changes.every(({ name }) => isSlider(name))) return sliders.move(params);
    try {
      await drafts.replace(workspace, files);
      sliders.reset(Object.keys(params));
    } catch (error) {
      setError(messageOf(error));
    }
  };

  const choose = (names: string[]) => update({ vary: names.join(",") });
  const unchosen = <T extends { name: string }>(items: T[]) => items.filter(({ name }) => !vary.includes(name));
  const sections = [
    { title: "Params", items: unchosen(ruleset.params) },
    { title: "Table columns, row by row", items: unchosen(ruleset.columns.map((name) => ({ name }))) },
  ];
  const result = found?.from === from ? found.result : undefined;
  return (
    <Card wide title="Tune" note="Looks for the smallest change that meets every goal." progress={{ busy: share !== undefined }}>
      <div class="row">
        <span class="faint">Vary</span>
        {vary.map((name) => (
          <button
            class="toggle"
            aria-label={`Do not vary ${name}`}
            onClick={() => choose(vary.filter((other) => other !== name))}
          >
            {name} ×
          </button>
        ))}
        <Menu
          label="Add something to vary"
          text="+ add"
          placeholder="Find, or type creature.stat"
          sections={sections}
          onPick={(name) => choose([...vary, name])}
        />
        <span class="grow" />
        {share !== undefined && <progress aria-label="Tuning" value={share} />}
        <button
          class={share === undefined ? "primary" : ""}
          disabled={vary.length === 0}
          onClick={share === undefined ? start : () => running.current?.abort()}
        >
          {share === undefined ? "Tune" : "Cancel"}
        </button>
      </div>
      <ErrorNotice text={error} />
      {result && (
        <>
          <div class="row" role="status">
            <p class="verdict grow">{verdictOf(result)}</p>
            {(result.changes.length > 0 || vary.some((name) => name in setup.set)) && (
              <button class="primary" onClick={() => apply(result)}>
                Apply
              </button>
            )}
          </div>
          {result.obstacles.map(({ message, proved, evidence }) => (
            <div class="notice">
              <p>{sentence(message)}.</p>
              <ul class="listed faint notes">
                {evidence.map((line) => (
                  <li>
                    {proved ? "Shown" : "Tried"}: {line}.
                  </li>
                ))}
              </ul>
            </div>
          ))}
          {result.notes.map((message) => (
            <p class="notice">{sentence(message)}.</p>
          ))}
          {result.search_seed !== undefined && (
            <p class="faint hint">The search sampled its fights. This verdict is from a fresh check, on another seed.</p>
          )}
          {result.files.length > 0 && <Diff text={result.files.map(({ diff }) => diff).join("")} />}
        </>
      )}
    </Card>
  );
}
