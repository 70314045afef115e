// A fight as it is typed ("knight@10+plate mage vs nest then boss") and as the builder shows it.

export interface Member {
  name: string;
  /** What follows the @, or "" for the fight's level. */
  level: string;
  traits: string[];
  /** Stat overrides as typed, with their colons. */
  overrides: string;
}

export interface Sides {
  left: Member[];
  /** The right side of each fight in a row. */
  stages: Member[][];
}

const BETWEEN_WORDS = /[\s,]/;
const JOINER = /^(vs\.?|then)$/i;

/** Splits before each separator that is outside quotes and brackets. */
function split(text: string, separator: RegExp): string[] {
  const parts: string[] = [];
  let [part, depth, quoted] = ["", 0, false];
  for (const character of text) {
    if (character === '"') quoted = !quoted;
    if (!quoted && "([".includes(character)) depth++;
    if (!quoted && ")]".includes(character)) depth--;
    if (!quoted && depth <= 0 && separator.test(character)) {
      parts.push(part);
      part = "";
    }
    part += character;
  }
  return [...parts, part];
}

export function parseMember(word: string): Member {
  const [head = "", ...overrides] = split(word.replaceAll('"', ""), /:/);
  const [name = "", ...parts] = split(head, /[@+]/);
  const after = (sign: string) => parts.filter((part) => part.startsWith(sign)).map((part) => part.slice(1));
  return { name, level: after("@")[0] ?? "", traits: after("+"), overrides: overrides.join("") };
}

/** How far above the fight's level a member's is, or undefined if it does not simply follow it. */
export function levelOffset(level: string): number | undefined {
  const match = /^(?:|level|\(level([-+]\d+)?\)|\((\d+)\+level\))$/.exec(level.replaceAll(" ", ""));
  return match ? Number(match[1] ?? match[2] ?? 0) : undefined;
}

const loose = (name: string) => name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");

/** Names match regardless of case, spaces and punctuation, as in the engine. */
export const sameName = (a: string, b: string) => loose(a) === loose(b);

/** What results call something that is named in a fight. */
export function labelOf(name: string, among: { name: string; label?: string }[]): string {
  return among.find((other) => other.name === name)?.label ?? name;
}

/** A name matches without the signs that would end it. */
const withoutSigns = (name: string) => name.replace(/[@+:"]/g, "");

/** Quotes go around the whole word, its level and traits included. */
export function formatMember({ name, level, traits, overrides }: Member): string {
  const word =
    withoutSigns(name) + (level && `@${level}`) + traits.map((trait) => `+${withoutSigns(trait)}`).join("") + overrides;
  return split(word, BETWEEN_WORDS).length > 1 || JOINER.test(word) ? `"${word}"` : word;
}

export const plain = (name: string): Member => ({ name, level: "", traits: [], overrides: "" });

export const quote = (name: string) => formatMember(plain(name));

export function parseSides(text: string): Sides {
  const sides: Sides = { left: [], stages: [] };
  for (const word of split(` ${text}`, BETWEEN_WORDS).map((part) => part.slice(1))) {
    if (JOINER.test(word)) sides.stages.push([]);
    else if (word) (sides.stages.at(-1) ?? sides.left).push(parseMember(word));
  }
  return sides;
}

const formatSide = (side: Member[]) => side.map(formatMember).join(" ");

export function formatSides({ left, stages }: Sides): string {
  return `${formatSide(left)} vs ${stages.map(formatSide).join(" then ")}`;
}
