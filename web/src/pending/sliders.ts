// Modes and sliders, as the URL keeps them. A slider remembers the value that it was moved from, so that
// it can give way when the rules themselves get another.
import type { Address } from "../address.ts";
import type { Schema } from "../api.ts";
import { list } from "../format.ts";

export type Values = Record<string, number>;
type Tunable = Pick<Schema<"Description">, "params" | "modes">;

export interface Setup {
  modes: string[];
  set: Values;
}

interface Slider {
  name: string;
  value: number;
  was: number;
}

/** Each param's value under some modes, before any slider. */
export function valuesUnder(ruleset: Tunable, modes: string[]): Values {
  const base = Object.fromEntries(ruleset.params.map((param) => [param.name, param.value]));
  return Object.assign(base, ...modes.map((name) => ruleset.modes.find((mode) => mode.name === name)?.set));
}

/** Whether two modes are answers to one question: one sets nothing that the other does not, and they disagree. An empty mode is the default. */
function areRivals(a: Values, b: Values): boolean {
  const [fewer, more] = Object.keys(a).length < Object.keys(b).length ? [a, b] : [b, a];
  const names = Object.keys(fewer);
  return names.length === 0 || (names.every((name) => name in more) && names.some((name) => fewer[name] !== more[name]));
}

function parsePairs(text?: string): Values | undefined {
  const pairs = list(text)?.map((pair) => pair.split(":"));
  return (
    pairs && Object.fromEntries(pairs.map(([name, value]) => [name, Number(value)]).filter(([, value]) => Number.isFinite(value)))
  );
}

export class Sliders {
  /** What jobs run under. */
  readonly setup: Setup;
  /** Sliders that have given way to a value that came into the rules after they were moved. */
  readonly overtaken: (Slider & { now: number })[];
  private readonly all: Slider[];
  private readonly base: Values;

  /** What the address leaves out comes from the server's command line. */
  constructor(
    private readonly ruleset: Tunable,
    private readonly address: Address,
    defaults: Partial<Setup>,
    private readonly update: (changes: Address) => void,
  ) {
    const named = (list(address.modes) ?? defaults.modes ?? []).flatMap(
      (name) => ruleset.modes.find((mode) => mode.name === name) ?? [],
    );
    const isHidden = ({ set }: Schema<"AboutMode">, i: number) =>
      named.slice(i + 1).some((later) => areRivals(set, later.set) && Object.keys(set).every((name) => name in later.set)) ||
      (Object.keys(set).length === 0 && named.some((other) => Object.keys(other.set).length > 0));
    const modes = named.filter((mode, i) => !isHidden(mode, i)).map(({ name }) => name);
    const base = (this.base = valuesUnder(ruleset, modes));
    const was = parsePairs(address.was) ?? {};
    this.all = Object.entries(parsePairs(address.set) ?? defaults.set ?? {})
      .map(([name, value]) => ({ name, value, was: was[name] ?? base[name] ?? value }))
      .filter(({ name, value, was }) => value !== base[name] || was === base[name]); // or else the rules have caught up with it
    const moved = this.all.filter(({ name, value }) => Object.hasOwn(base, name) && value !== base[name]);
    this.overtaken = moved
      .filter(({ name, was }) => was !== base[name])
      .map((slider) => ({ ...slider, now: base[slider.name] ?? 0 }));
    this.setup = {
      modes,
      set: Object.fromEntries(moved.filter(({ name, was }) => was === base[name]).map(({ name, value }) => [name, value])),
    };
  }

  /** Notes in the address what each slider was moved from, if a link or the command line did not say. */
  pin(): void {
    const { was = "" } = this.address;
    if (was !== pairsOf(this.all, "was")) this.write(this.all);
  }

  move(values: Values): void {
    const moved = Object.entries(values).map(([name, value]) => ({ name, value, was: this.base[name] ?? value }));
    this.write([
      ...this.all.filter(({ name }) => !Object.hasOwn(values, name)),
      ...moved.filter(({ value, was }) => value !== was),
    ]);
  }

  /** Puts back some sliders, or all. */
  reset(names?: string[]): void {
    this.write(this.all.filter(({ name }) => names && !names.includes(name)));
  }

  /** A mode that is switched on switches off its rivals. */
  readonly switchModes = (wanted: string[]): void => {
    const settings = (name: string) => this.ruleset.modes.find((mode) => mode.name === name)?.set ?? {};
    const added = wanted.find((name) => !this.setup.modes.includes(name));
    const modes = wanted.filter((name) => !added || name === added || !areRivals(settings(name), settings(added)));
    const next = valuesUnder(this.ruleset, modes);
    const carried = (slider: Slider) =>
      slider.was === this.base[slider.name] ? { ...slider, was: next[slider.name] ?? slider.was } : slider;
    this.write(this.all.map(carried), { modes: modes.join(",") });
  };

  private write(sliders: Slider[], more: Address = {}): void {
    this.update({ ...more, set: pairsOf(sliders, "value"), was: pairsOf(sliders, "was") || undefined });
  }
}

const pairsOf = (sliders: Slider[], key: "value" | "was") => sliders.map((slider) => `${slider.name}:${slider[key]}`).join(",");
