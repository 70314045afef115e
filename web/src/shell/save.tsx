// Save: shows what the sliders and drafts would change in the files, and then writes it.
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { call, messageOf, type Schema } from "../api.ts";
import { setSliders, useBench } from "../bench.ts";
import { download } from "../download.ts";
import { useJob } from "../job.ts";
import { Diff, ErrorNotice } from "../ui/controls.tsx";

export function SaveButton() {
  const { unsaved, workspace } = useBench();
  const [open, setOpen] = useState(false);
  if (workspace.read_only)
    return (
      <span class="badge faint" title="Sliders work, but nothing can be edited or saved.">
        read-only
      </span>
    );
  return (
    <>
      <button class={unsaved ? "primary" : ""} disabled={!unsaved} onClick={() => setOpen(true)}>
        {unsaved ? "Save…" : "Saved"}
      </button>
      {open && <SaveDialog onClose={() => setOpen(false)} />}
    </>
  );
}

function SaveDialog({ onClose }: { onClose: () => void }) {
  const { setup, adopt } = useBench();
  const dialog = useRef<HTMLDialogElement>(null);
  const [error, setError] = useState<string>();
  const { data: changes, ...preview } = useJob("changes", {});
  useLayoutEffect(() => dialog.current?.showModal(), []);

  const finish = async (method: string, route: string, body?: Schema<"SaveRequest">) => {
    try {
      adopt(await call(method, route, body));
      setSliders({});
      onClose();
    } catch (error) {
      setError(messageOf(error));
    }
  };
  return (
    <dialog ref={dialog} onClose={onClose} aria-label="Save">
      <div class="stack" aria-busy={preview.busy}>
        <h2>Save these changes?</h2>
        {changes?.diff && <Diff text={changes.diff} />}
        <ErrorNotice text={error ?? preview.error} />
        {changes?.obstacle && <p class="notice">{changes.obstacle}</p>}
        <div class="row">
          <button onClick={() => finish("DELETE", "draft")}>Discard them</button>
          {changes?.obstacle &&
            changes.files.map(({ path, text }) => {
              const name = path.split(/[/\\]/).at(-1) ?? path;
              return <button onClick={() => download(name, "text/plain", text)}>Download {name}</button>;
            })}
          <span class="grow" />
          <button autofocus onClick={onClose}>
            Not now
          </button>
          <button
            class="primary"
            disabled={!changes || Boolean(changes.obstacle || preview.error || preview.busy)}
            onClick={() => changes && finish("POST", "save", { ...setup, revision: changes.revision })}
          >
            Save
          </button>
        </div>
      </div>
    </dialog>
  );
}
