// Save: lists all the unsaved work, and then writes or discards just what it listed.
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { call, messageOf, type Schema } from "../api.ts";
import { useBench } from "../bench.ts";
import { download } from "../download.ts";
import { baseName } from "../format.ts";
import { isText } from "../pending/drafts.ts";
import { Diff, ErrorNotice } from "../ui/controls.tsx";
import { describeEdit } from "./notices.tsx";
import { showValue } from "./params.ts";

export function SaveButton() {
  const { unsaved, workspace, drafts } = useBench();
  const [open, setOpen] = useState(false);
  if (workspace.read_only)
    return (
      <span class="badge faint" title="Sliders work, but nothing can be edited or saved.">
        read-only
      </span>
    );
  const [whenUnsaved, otherwise] = drafts.offline ? ["Not saved…", "Offline"] : ["Save…", "Saved"];
  return (
    <>
      <button class={unsaved ? "primary" : ""} disabled={!unsaved} onClick={() => setOpen(true)}>
        {unsaved ? whenUnsaved : otherwise}
      </button>
      {open && <SaveDialog onClose={() => setOpen(false)} />}
    </>
  );
}

/** What saving would write, once that is known for the files and sliders as they are now. */
function useChanges(): { changes?: Schema<"Changes">; error?: string } {
  const { setup, workspace, drafts } = useBench();
  const [answer, setAnswer] = useState<{ key?: string; changes?: Schema<"Changes">; error?: string }>({});
  const key = JSON.stringify([setup, workspace.revision, drafts.offline]);
  useEffect(() => {
    const controller = new AbortController();
    const ask = (setup: unknown) => call<Schema<"Changes">>("POST", "changes", setup, controller.signal);
    void (async () => {
      try {
        // If a slider cannot be written, the drafts are still listed.
        const changes = await ask(JSON.parse(key)[0]).catch(async (error) => ({
          ...(await ask({})),
          obstacle: messageOf(error),
        }));
        setAnswer({ key, changes });
      } catch (error) {
        if (!controller.signal.aborted) setAnswer({ key, error: messageOf(error) });
      }
    })();
    return () => controller.abort();
  }, [key]);
  return answer.key === key ? answer : {};
}

function SaveDialog({ onClose }: { onClose: () => void }) {
  const { workspace, ruleset, setup, sliders, drafts } = useBench();
  const dialog = useRef<HTMLDialogElement>(null);
  const [error, setError] = useState<string>();
  const { changes, error: failure } = useChanges();
  useLayoutEffect(() => {
    dialog.current?.showModal();
    void drafts.send();
  }, [drafts]);

  const { waiting } = drafts;
  const busy = (!changes && !failure) || (!drafts.offline && waiting.some((edit) => !edit.refused));
  const obstacle =
    changes?.obstacle ?? (!busy && waiting.length > 0 && "Some edits have not been taken in. Settle or drop them first.");
  const listed = [
    ...Object.entries(setup.set).map(([name, value]) => `The slider ${name}, at ${showValue(ruleset, name, value)}`),
    ...sliders.overtaken.map(
      ({ name, value }) => `The slider ${name}, at ${showValue(ruleset, name, value)}, which gave way and is not written`,
    ),
    ...waiting.map((edit) => `Not yet taken in: ${describeEdit(edit, drafts.fileOf(edit)?.path)}`),
    ...workspace.files.filter((file) => file.drafted).map((file) => `The edit of ${baseName(file.path)}`),
  ];
  const texts = workspace.files.flatMap((file) => {
    const text = drafts.typed(file)?.text ?? changes?.files.find(({ path }) => path === file.path)?.text ?? file.draft?.text;
    return text === undefined ? [] : { name: baseName(file.path), text };
  });
  const writesProject = workspace.files.some((file) => file.in_project && changes?.files.some(({ path }) => path === file.path));

  const finish = async (done: Promise<void>) => {
    try {
      await done;
      sliders.reset();
      onClose();
    } catch (error) {
      setError(messageOf(error));
    }
  };
  return (
    <dialog ref={dialog} onClose={onClose} aria-label="Save">
      <div class="stack" aria-busy={busy}>
        <h2>Save these changes?</h2>
        <ul class="listed" aria-label="Unsaved changes">
          {listed.map((text) => (
            <li>{text}</li>
          ))}
        </ul>
        {changes?.diff && <Diff text={changes.diff} />}
        {waiting.filter(isText).map((edit) => edit.refused && <Diff text={changedLines(edit.base, edit.text)} />)}
        <ErrorNotice text={error ?? failure} />
        {writesProject && <p class="notice">{ruleset.project?.before_writing}</p>}
        {obstacle && <p class="notice">{obstacle}</p>}
        <div class="row">
          <button disabled={busy || !changes} onClick={() => changes && finish(drafts.discard(changes.revision, waiting))}>
            Discard them
          </button>
          {(obstacle || failure) &&
            texts.map(({ name, text }) => <button onClick={() => download(name, "text/plain", text)}>Download {name}</button>)}
          <span class="grow" />
          <button autofocus onClick={onClose}>
            Not now
          </button>
          <button
            class="primary"
            disabled={busy || !changes || Boolean(obstacle)}
            onClick={() => changes && finish(drafts.save({ ...setup, revision: changes.revision }))}
          >
            Save
          </button>
        </div>
      </div>
    </dialog>
  );
}

/** The lines that only one of two texts has, marked as in a diff. */
function changedLines(before: string, after: string): string {
  const only = (text: string, other: string, mark: string) => {
    const others = new Set(other.split("\n"));
    return text.split("\n").flatMap((line) => (others.has(line) ? [] : mark + line));
  };
  return [...only(before, after, "-"), ...only(after, before, "+")].join("\n");
}
