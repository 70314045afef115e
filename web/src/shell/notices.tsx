// What stands between the unsaved work and the files. It shows above every view.
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { linkTo } from "../address.ts";
import { messageOf, type Schema } from "../api.ts";
import { useBench } from "../bench.ts";
import { baseName, count } from "../format.ts";
import { isText, type Edit, type Keep } from "../pending/drafts.ts";
import { ErrorNotice } from "../ui/controls.tsx";
import { showValue } from "./params.ts";

export function Notices({ view }: { view: string }) {
  const { workspace, ruleset, drafts, sliders, unsaved, onlyProject } = useBench();
  return (
    <>
      <ErrorNotice text={drafts.offline}>
        <p>
          <strong>Not connected,</strong> so the charts are stale.{" "}
          {unsaved && "Your changes are not saved. This tab keeps them, and hands them over when the server is back."}
        </p>
      </ErrorNotice>
      {(view !== "rules" || onlyProject) && (
        <ErrorNotice text={workspace.failure?.message}>
          <p>
            <strong>The ruleset has an error,</strong> so any charts are stale: they are of its last good version.{" "}
            {!onlyProject && <a href={linkTo({ view: "rules" })}>Open the editor</a>}
          </p>
        </ErrorNotice>
      )}
      <ErrorNotice text={workspace.bestiary?.failure?.message}>
        <p>
          <strong>The bestiary cannot be read now,</strong> so any charts are stale.
        </p>
      </ErrorNotice>
      {workspace.files.map(
        (file) =>
          file.conflicts && (
            <Conflicts conflicts={file.conflicts} other="On disk" onKeep={(keep) => drafts.settle(workspace, file, keep)}>
              <strong>{baseName(file.path)} has changed on disk</strong> where your edit changes it too. The charts follow yours,
              and nothing can be saved until you choose.
            </Conflicts>
          ),
      )}
      {drafts.waiting.map((edit) => edit.refused && <Refused edit={edit} />)}
      {sliders.overtaken.map(({ name, value, now }) => (
        <div class="notice row" role="status">
          <p class="grow">
            <strong>{name}</strong> is now {showValue(ruleset, name, now)} in the rules, so its slider, at{" "}
            {showValue(ruleset, name, value)}, has given way.
          </p>
          <button onClick={() => sliders.move({ [name]: value })}>Use {showValue(ruleset, name, value)}</button>
          <button onClick={() => sliders.reset([name])}>Keep {showValue(ruleset, name, now)}</button>
        </div>
      ))}
    </>
  );
}

/** An edit that the server does not have, in a few words. */
export function describeEdit(edit: Edit, path = ""): string {
  if (isText(edit)) return `your typing in ${baseName(path)}`;
  const { table, cells = [], remove } = edit.grid;
  const [first] = cells;
  if (!first) return `${remove ? `removing ${count(remove.length, "row")} from` : "a new row in"} ${table}`;
  const more = cells.length > 1 ? `, and ${count(cells.length - 1, "more cell")}` : "";
  return `“${first.text}” for ${table}.${first.column} at ${first.row}${more}`;
}

function Refused({ edit }: { edit: Edit }) {
  const { drafts } = useBench();
  const path = drafts.fileOf(edit)?.path ?? "";
  const conflicts = edit.refused?.conflicts;
  return isText(edit) && conflicts ? (
    <Conflicts conflicts={conflicts} other="Elsewhere" onKeep={(keep) => drafts.keep(edit, keep)}>
      <strong>{baseName(path)} was changed in another tab or program</strong> where you were typing. The charts leave out your
      typing until you choose.
    </Conflicts>
  ) : (
    <ErrorNotice text={edit.refused?.message}>
      <div class="row">
        <p class="grow">
          <strong>Not taken in:</strong> {describeEdit(edit, path)}.
        </p>
        <button onClick={() => drafts.drop([edit])}>Drop it</button>
      </div>
    </ErrorNotice>
  );
}

interface ConflictProps {
  conflicts: Schema<"Conflict">[];
  other: string;
  onKeep: (keep: Keep) => Promise<void>;
  children: ComponentChildren;
}

function Conflicts({ conflicts, other, onKeep, children }: ConflictProps) {
  const [error, setError] = useState<string>();
  const keep = (side: Keep) =>
    onKeep(side).then(
      () => setError(undefined),
      (error) => setError(messageOf(error)),
    );
  return (
    <div class="notice error stack" role="alert" aria-label="Conflict">
      <p>{children}</p>
      {conflicts.map(({ line, mine, theirs }) => (
        <div class="versions">
          <span class="faint">Yours, at line {line}</span>
          <span class="faint">{other}</span>
          <pre>{mine || "(removed)"}</pre>
          <pre>{theirs || "(removed)"}</pre>
        </div>
      ))}
      <div class="row">
        <button onClick={() => keep("mine")}>Keep mine</button>
        <button onClick={() => keep("theirs")}>Take theirs</button>
        <span class="faint">{error ?? "Either way, the other changes of both stay."}</span>
      </div>
    </div>
  );
}
