import type { Schema } from "../api.ts";
import { exact } from "../format.ts";
import type { Setup } from "../pending/sliders.ts";

export type Param = Schema<"AboutParam">;

export function formatParam(param: Pick<Param, "percent">, value: number): string {
  return param.percent ? `${exact(value * 100)}%` : exact(value);
}

/** A param by name, with a value as the ruleset would write it. */
export function showValue({ params }: { params: Param[] }, name: string, value: number): string {
  return formatParam(params.find((param) => param.name === name) ?? {}, value);
}

/** Each mode and moved param in a few words. */
export function describeSetup(ruleset: { params: Param[] }, { modes, set }: Setup): string[] {
  const moved = Object.entries(set).map(([name, value]) => `${name} = ${showValue(ruleset, name, value)}`);
  return [...modes.map((mode) => `mode ${mode}`), ...moved];
}

/** The ends and step of a param's slider. Where the ruleset gives none, they are round numbers about its value. */
export function sliderRange(param: Param, base: number) {
  const size = Math.max(Math.abs(base), Math.abs(param.value)) || 1;
  const isShare = param.percent && size <= 1 && base >= 0;
  let min = param.min ?? Math.min(base < 0 ? -3 * size : 0, (param.max ?? Infinity) - size);
  const max = param.max ?? (isShare ? 1 : Math.max(3 * size, min + size));
  const step = param.step ?? Number(exact(10 ** Math.floor(Math.log10((max - min || 1) / 50))));
  // A slider's steps count from its low end, and the ruleset's from min or else from 0.
  if (param.min === undefined || !param.step) min = Number(exact(Math.ceil(min / step - 1e-9) * step));
  return { min, max, step };
}

/** The nearest value that the ruleset allows. */
export function snap({ min = -Infinity, max = Infinity, step }: Param, value: number): number {
  const clamped = Math.min(max, Math.max(min, value));
  if (!step) return clamped;
  const origin = Number.isFinite(min) ? min : 0;
  return Number(exact(origin + step * Math.min(Math.round((clamped - origin) / step), Math.floor((max - origin) / step + 1e-9))));
}
