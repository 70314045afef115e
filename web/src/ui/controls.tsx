// The small inputs and read-outs that every view is made of.
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";

interface Input<T> {
  label: string;
  value: T;
  onChange: (value: T) => void;
}

export function Select({
  label,
  value,
  onChange,
  choices,
  show,
  hint,
}: Input<string> & { choices: string[]; show?: (choice: string) => string; hint?: string }) {
  return (
    <label class="field" title={hint}>
      <span>{label}</span>
      <select aria-label={label} value={value} onChange={(event) => onChange(event.currentTarget.value)}>
        {choices.map((choice) => (
          <option key={choice} value={choice}>
            {show?.(choice) ?? choice}
          </option>
        ))}
      </select>
    </label>
  );
}

export function Slider({
  label,
  value,
  onChange,
  min,
  max,
  text = String(value),
}: Input<number> & { min: number; max: number; text?: string }) {
  return (
    <label class="field">
      <span>{label}</span>
      <input
        type="range"
        aria-label={label}
        min={min}
        max={max}
        value={value}
        aria-valuetext={text}
        onInput={(event) => onChange(event.currentTarget.valueAsNumber)}
      />
      <output>{text}</output>
    </label>
  );
}

export function Toggle({ label, value, onChange, hint }: Input<boolean> & { hint?: string }) {
  return (
    <button class="toggle" aria-pressed={value} title={hint} onClick={() => onChange(!value)}>
      {label}
    </button>
  );
}

/** Toggles of which one is on. */
export function Switch({
  label,
  value,
  onChange,
  choices,
}: Input<string> & { /** Each with its hint. */ choices: Record<string, string> }) {
  return (
    <div class="field switch" role="group" aria-label={label}>
      <span>{label}</span>
      {Object.entries(choices).map(([choice, hint]) => (
        <Toggle key={choice} label={choice} hint={hint} value={choice === value} onChange={() => onChange(choice)} />
      ))}
    </div>
  );
}

/** Toggles for any number of some choices. The value keeps the order in which they were turned on. */
export function Toggles({
  label,
  value,
  onChange,
  choices,
  show,
  hint,
}: Input<string[]> & { choices: string[]; show?: (choice: string) => string; hint?: (choice: string) => string | undefined }) {
  return (
    <div class="row" role="group" aria-label={label}>
      {choices.map((choice) => (
        <Toggle
          key={choice}
          label={show?.(choice) ?? choice}
          hint={hint?.(choice)}
          value={value.includes(choice)}
          onChange={(on) => onChange(on ? [...value, choice] : value.filter((other) => other !== choice))}
        />
      ))}
    </div>
  );
}

type TextProps = Input<string> & { class?: string; placeholder?: string; list?: string; accepts?: (text: string) => boolean };

/** Text that counts on Enter or on leaving, so that half a word is never an error. */
export function TextInput({ label, value, onChange, accepts, ...rest }: TextProps) {
  const [typed, setTyped] = useState<string>();
  const invalid = typed !== undefined && accepts?.(typed) === false;
  const commit = () => {
    if (typed !== undefined && !invalid) onChange(typed);
    setTyped(undefined);
  };
  return (
    <input
      {...rest}
      type="text"
      aria-label={label}
      aria-invalid={invalid}
      spellcheck={false}
      autocomplete="off"
      value={typed ?? value}
      onInput={(event) => setTyped(event.currentTarget.value)}
      onBlur={commit}
      onKeyDown={(event) => {
        if (event.key === "Enter" && !invalid) commit();
        if (event.key === "Escape") setTyped(undefined);
      }}
    />
  );
}

export function Meter({ share, colour }: { share: number; colour: string }) {
  return (
    <span class="meter" aria-hidden="true">
      <span style={{ width: `${Math.min(1, Math.max(0, share)) * 100}%`, background: colour }} />
    </span>
  );
}

export function ErrorNotice({ text, children }: { text?: string; children?: ComponentChildren }) {
  return text ? (
    <div class="notice error" role="alert">
      {children}
      <pre>{text}</pre>
    </div>
  ) : null;
}

export function Diff({ text }: { text: string }) {
  const line = (text: string) => {
    if (/^(\+\+\+ |--- |@@)/.test(text)) return <span class="faint">{text}</span>;
    if (text.startsWith("+")) return <ins>{text}</ins>;
    return text.startsWith("-") ? <del>{text}</del> : <span>{text}</span>;
  };
  return (
    <pre class="diff" tabIndex={0} aria-label="Changes to the files">
      {text.trimEnd().split(/\r?\n/).map(line)}
    </pre>
  );
}
