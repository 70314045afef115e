// The modes and sliders that stay beside every view.
import { useState } from "preact/hooks";
import { useBench } from "../bench.ts";
import { parseNumber } from "../format.ts";
import { valuesUnder } from "../pending/sliders.ts";
import { useParamsRead } from "../reads.ts";
import { TextInput, Toggles } from "../ui/controls.tsx";
import { formatParam, sliderRange, snap, type Param } from "./params.ts";

const MOST_WITHOUT_SEARCH = 14;

export function Tuning() {
  const { workspace, ruleset, setup, sliders } = useBench();
  const read = useParamsRead();
  const [search, setSearch] = useState("");
  const [base, saved] = [valuesUnder(ruleset, setup.modes), valuesUnder(workspace.saved, setup.modes)];
  const shown = ruleset.params.filter((param) => `${param.name} ${param.doc ?? ""}`.toLowerCase().includes(search.toLowerCase()));
  return (
    <aside class="tuning" aria-label="Modes and params">
      {ruleset.modes.length > 0 && (
        <section class="stack">
          <h2>Modes</h2>
          <Toggles
            label="Modes"
            choices={ruleset.modes.map((mode) => mode.name)}
            hint={(name) => ruleset.modes.find((mode) => mode.name === name)?.doc}
            value={setup.modes}
            onChange={sliders.switchModes}
          />
        </section>
      )}
      <section class="stack">
        <div class="row">
          <h2 class="grow">Params</h2>
          {Object.keys(setup.set).length > 0 && (
            <button class="quiet" onClick={() => sliders.reset()}>
              Reset all
            </button>
          )}
        </div>
        {(ruleset.params.length > MOST_WITHOUT_SEARCH || search) && (
          <input
            type="search"
            aria-label="Find a param"
            placeholder="Find a param"
            value={search}
            onInput={(event) => setSearch(event.currentTarget.value)}
          />
        )}
        {ruleset.params.length === 0 && (
          <p class="faint">
            Each number under <code>params:</code> in the ruleset gets a slider here.
          </p>
        )}
        {shown.map((param) => {
          const unmoved = base[param.name] ?? param.value;
          return (
            <ParamSlider
              key={param.name}
              param={param}
              base={unmoved}
              value={setup.set[param.name] ?? unmoved}
              saved={saved[param.name] ?? unmoved}
              idle={read?.has(param.name) === false}
              onChange={(value) => sliders.move({ [param.name]: value })}
            />
          );
        })}
      </section>
    </aside>
  );
}

interface SliderProps {
  param: Param;
  value: number;
  base: number;
  saved: number;
  /** Nothing in sight reads the param. */
  idle: boolean;
  onChange: (value: number) => void;
}

function ParamSlider({ param, value, base, saved, idle, onChange }: SliderProps) {
  const range = sliderRange(param, base);
  const id = `param-${param.name}`;
  const show = (value: number) => formatParam(param, value);
  // In a box that shows 50%, typing 60 means 60%.
  const read = (text: string) => parseNumber(param.percent && !text.includes("%") ? `${text}%` : text);
  const isSwitch = param.min === 0 && param.max === 1 && param.step === 1;
  return (
    <div
      class={`param${value === saved ? "" : " changed"}${idle ? " idle" : ""}`}
      title={idle ? `Nothing in this view reads it, with these modes and params. ${param.doc ?? ""}` : param.doc}
    >
      <div class="param-head">
        <label for={id}>{param.name}</label>
        {value !== saved && (
          <button class="quiet" aria-label={`Put ${param.name} back to its saved ${show(saved)}`} onClick={() => onChange(saved)}>
            was {show(saved)}
          </button>
        )}
        {isSwitch ? (
          <input id={id} type="checkbox" checked={value === 1} onChange={() => onChange(1 - value)} />
        ) : (
          <TextInput
            label={`Value of ${param.name}`}
            value={show(value)}
            accepts={(text) => read(text) !== undefined}
            onChange={(text) => onChange(snap(param, read(text) ?? value))}
          />
        )}
      </div>
      {!isSwitch && (
        <div class="track">
          <span
            class="saved-mark"
            style={{ "--at": String(Math.min(1, Math.max(0, (saved - range.min) / (range.max - range.min || 1)))) }}
          />
          <input
            id={id}
            type="range"
            {...range}
            value={value}
            aria-valuetext={show(value)}
            onInput={(event) => onChange(event.currentTarget.valueAsNumber)}
          />
        </div>
      )}
      <p>{idle ? "No effect here." : param.doc}</p>
    </div>
  );
}
