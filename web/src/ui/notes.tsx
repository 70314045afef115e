// What a result says about itself, besides its numbers.
import type { Schema } from "../api.ts";
import { count } from "../format.ts";

const MOST_OPEN = 4;

export function LeftOut({ omissions }: { omissions?: Schema<"Omission">[] }) {
  if (!omissions?.length) return null;
  const owners = Map.groupBy(omissions, ({ kind, name }) => (kind === "creature" ? name : `${kind} ${name}`));
  return (
    <details class="notice notes" open={owners.size <= MOST_OPEN}>
      <summary>Left out, so the game itself may differ: {count(omissions.length, "thing")}</summary>
      <ul>
        {[...owners].map(([owner, own]) => (
          <li>
            <strong>{owner}:</strong> {own.map(({ what }) => what).join("; ")}
          </li>
        ))}
      </ul>
    </details>
  );
}

const SEES = "It sees the whole state, the enemy's rolled stats included.";

/** How the left side chose, unless that was by its lists. */
export function playText({ play, at_least }: { play?: string; at_least?: boolean } = {}): string {
  if (play === "random") return "The left side plays at random.";
  if (at_least) return `The left side plays the best that a search found, so better play may win more. ${SEES}`;
  return play === "best" ? `The left side plays as well as it can be played. ${SEES}` : "";
}

export function Problems({ problems }: { problems?: { message: string }[] }) {
  return (
    <>
      {problems?.map(({ message }) => (
        <p class="notice notes">{message}</p>
      ))}
    </>
  );
}

export function Remarks({ lines }: { lines: string[] }) {
  return !lines.some(Boolean) ? null : (
    <ul class="faint hint">
      {lines.filter(Boolean).map((line) => (
        <li>{line}</li>
      ))}
    </ul>
  );
}
