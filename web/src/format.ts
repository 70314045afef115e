// Numbers and names as a designer reads them.

/** A chance as a percentage that never rounds to certainty. Near either end, a whole one gains a decimal. */
export function percent(p: number, digits = 1): string {
  const fromEnd = Math.min(Math.abs(p), Math.abs(1 - p));
  if (digits === 0 && fromEnd > 1e-11 && fromEnd < 0.0095) digits = 1;
  const least = 10 ** -digits;
  const shown = p * 100;
  if (p > 1e-11 && shown < least / 2) return `<${least.toFixed(digits)}%`;
  if (p < 1 - 1e-11 && shown >= 100 - least / 2) return `>${(100 - least).toFixed(digits)}%`;
  return `${shown.toFixed(digits)}%`;
}

/** A chance that may be sampled. Samples that all went one way show only that the other is rare. */
export function chance(p: number, margin: number | undefined, digits = 1): string {
  if (!margin || (p > 0 && p < 1)) return percent(p, digits);
  const bound = Math.ceil(margin * 10 ** (digits + 2)) / 10 ** digits;
  return p <= 0 ? `<${bound.toFixed(digits)}%` : `>${(100 - bound).toFixed(digits)}%`;
}

/** A chance to win, which is only a lower bound if it is of the best play that a search found. */
export function winChance({ win, margin, at_least }: { win: number; margin?: number; at_least?: boolean }): string {
  if (!at_least || win >= 1) return chance(win, margin);
  return `≥ ${Math.min(99.9, 100 * win).toFixed(1)}%`;
}

const whole = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const short = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });

/** A number to about three figures, with every digit before the point. */
export function number(value: number): string {
  return (Math.abs(value) >= 100 ? whole : short).format(value + 0);
}

/** A number in full, without the noise of binary fractions. */
export function exact(value: number): string {
  return String(Number(value.toPrecision(12)));
}

export function signed(value: number, format: (value: number) => string = number): string {
  return (value < 0 ? "−" : "+") + format(Math.abs(value));
}

/** A difference between two chances. */
export function points(difference: number): string {
  return `${(difference * 100).toFixed(1)} pts`;
}

export function count(n: number, noun: string): string {
  return `${number(n)} ${noun}${n === 1 ? "" : "s"}`;
}

export function words(name: string): string {
  return name.replaceAll("_", " ");
}

export function sentence(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export const list = (text: string | undefined) => text?.split(",").filter(Boolean);

export const baseName = (path: string) => path.split(/[/\\]/).at(-1) ?? path;

/** Reads a number as people type it: 0.3, 0,3 or 30%. Anything ambiguous, such as 1,200, is undefined. */
export function parseNumber(text: string): number | undefined {
  const [, digits, share] = /^\s*([-+]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[-+]?\d+)?)\s*(%?)\s*$/i.exec(text) ?? [];
  if (!digits || /^[-+]?[1-9]\d{0,2},\d{3}$/.test(digits)) return undefined;
  const value = Number(digits.replace(",", ".")) / (share ? 100 : 1);
  return Number.isFinite(value) ? Number(exact(value)) : undefined;
}
