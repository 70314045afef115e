// The view's state, which lives in the URL's fragment so that any moment can be linked to.
import { useEffect, useState } from "preact/hooks";

export type Address = Readonly<Record<string, string | undefined>>;

const read = (url: string): Address => Object.fromEntries(new URLSearchParams(new URL(url).hash.slice(1)));

let address = read(location.href);
let pendingWrite: ReturnType<typeof setTimeout> | undefined;
const listeners = new Set<(address: Address) => void>();

function announce(next: Address) {
  address = next;
  for (const listener of listeners) listener(next);
}

/** The modes and sliders are work in hand rather than a place, so they go along with Back and Forward. */
const CARRIED = ["modes", "set", "was"];
const VISITED = "visited";

function write() {
  clearTimeout(pendingWrite);
  history.replaceState(VISITED, "", linkTo());
}

history.replaceState(VISITED, "");
addEventListener("hashchange", (event) => {
  const next = read(event.newURL); // a pending write may have replaced the location since
  const bringsItsOwn = history.state !== VISITED && CARRIED.some((key) => key in next);
  announce(bringsItsOwn ? next : { ...next, ...Object.fromEntries(CARRIED.map((key) => [key, address[key]])) });
  write();
});

/** The link to the current state with some keys changed. An undefined value drops its key. */
export function linkTo(changes: Address = {}): string {
  const entries = Object.entries({ ...address, ...changes }).filter((entry): entry is [string, string] => entry[1] !== undefined);
  return "#" + new URLSearchParams(entries).toString().replace(/%(40|3A|2C)/g, decodeURIComponent);
}

/** Changes the state without a step in the browser's history. Links made by linkTo add one. */
export function update(changes: Address): void {
  announce({ ...address, ...changes });
  // Browsers refuse history writes at the rate of a dragged slider.
  clearTimeout(pendingWrite);
  pendingWrite = setTimeout(write, 150);
}

export function useAddress(): Address {
  const [, setSeen] = useState(address);
  useEffect(() => {
    listeners.add(setSeen);
    setSeen(address);
    return () => void listeners.delete(setSeen);
  }, []);
  return address;
}

/** One key of the state, like useState. */
export function useKey(key: string, fallback: string): [string, (value: string) => void] {
  return [useAddress()[key] ?? fallback, (value) => update({ [key]: value })];
}

/** A key that must be one of some choices, since the ruleset may have lost the one in the URL. */
export function useChoice(key: string, choices: string[], fallback = choices[0] ?? ""): [string, (value: string) => void] {
  const [value, set] = useKey(key, fallback);
  return [choices.includes(value) ? value : fallback, set];
}

export function useNumber(key: string, fallback: number): [number, (value: number) => void] {
  const [text, set] = useKey(key, String(fallback));
  return [Number.isFinite(Number(text)) ? Number(text) : fallback, (value) => set(String(value))];
}
