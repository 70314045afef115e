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
  return lines.length === 0 ? null : (
    <ul class="faint hint">
      {lines.map((line) => (
        <li>{line}</li>
      ))}
    </ul>
  );
}
