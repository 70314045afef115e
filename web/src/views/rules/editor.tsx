// One file of the ruleset in the editor.
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { call, messageOf, type Schema } from "../../api.ts";
import { useBench } from "../../bench.ts";
import type { Editor } from "../../editor/editor.ts";
import { baseName, count } from "../../format.ts";
import { valuesUnder } from "../../pending/sliders.ts";
import { showValue } from "../../shell/params.ts";
import { ErrorNotice, Toggle } from "../../ui/controls.tsx";

type FileState = Schema<"FileState">;

const loadEditor = (): Promise<typeof import("../../editor/editor.ts")> => {
  const bundle = "./editor.js";
  return import(bundle);
};

/** What the editor should hold, or undefined while that is being fetched. */
function useText(file: FileState): string | undefined {
  const { drafts } = useBench();
  const [fetched, setFetched] = useState<Schema<"FileText">>();
  const text = drafts.typed(file)?.text ?? file.draft?.text ?? (fetched?.version === file.version ? fetched.text : undefined);
  const wanted = text === undefined && !drafts.offline;
  useEffect(() => {
    if (!wanted) return;
    const controller = new AbortController();
    const route = `file?path=${encodeURIComponent(file.path)}`;
    // The next poll tells of a server that has gone.
    call<Schema<"FileText">>("GET", route, undefined, controller.signal).then(setFetched, () => undefined);
    return () => controller.abort();
  }, [wanted, file]);
  return text;
}

interface Props {
  file: FileState;
  /** All that can be opened. */
  files: FileState[];
  onOpen: (path: string) => void;
}

export function FileEditor({ file, files, onOpen }: Props) {
  const { workspace, drafts } = useBench();
  const { path } = file;
  const { read_only: readOnly, marks } = workspace;
  const parent = useRef<HTMLDivElement>(null);
  const [editor, setEditor] = useState<Editor>();
  const [error, setError] = useState<string>();
  const text = useText(file);
  const typing = Boolean(drafts.typed(file));

  const first = useRef<{ file: FileState; text: string }>(undefined);
  if (text !== undefined) first.current ??= { file, text };
  const start = first.current;
  useEffect(() => {
    if (!start) return;
    const made = loadEditor().then(({ createEditor }) => {
      const onChange = (before: string, after: string) => drafts.type(start.file, before, after);
      const editor = parent.current && createEditor({ parent: parent.current, path, text: start.text, readOnly, onChange });
      setEditor(editor ?? undefined);
      return editor;
    });
    made.catch((error) => setError(messageOf(error)));
    return () => void made.then((editor) => editor?.destroy());
  }, [start, path, readOnly, drafts]);

  useLayoutEffect(() => {
    if (text === undefined) return;
    editor?.setText(text);
    if (!typing) editor?.setMarks(marks.filter((mark) => mark.file === path));
  }, [editor, text, typing, marks, path]);

  const waiting = drafts.waiting.filter((edit) => edit.file === file.id);
  const discard = () =>
    drafts.discard(workspace.revision, waiting, path).then(
      () => setError(undefined),
      (error) => setError(messageOf(error)),
    );
  const status = workspace.failure ? (
    <span class="badge bad">✗ {count(workspace.failure.problems.length, "error")}</span>
  ) : (
    <span class="badge good">✓ no errors</span>
  );
  return (
    <section class="card editor" aria-label="Editor" aria-busy={!drafts.offline && waiting.some((edit) => !edit.refused)}>
      <header class="row">
        {files.map((other) => (
          <Toggle
            label={baseName(other.path) + (other.drafted ? " •" : "")}
            hint={other.path}
            value={other.path === path}
            onChange={() => onOpen(other.path)}
          />
        ))}
        <span class="grow" />
        {(file.drafted || waiting.length > 0) && (
          <button
            class="quiet"
            title="Puts back the file as it is on disk. Ctrl-Z in the editor brings the edit back."
            onClick={discard}
          >
            Discard this edit
          </button>
        )}
        <span role="status">
          {drafts.offline || waiting.some((edit) => edit.refused) ? <span class="badge faint">not checked</span> : status}
        </span>
      </header>
      <ErrorNotice text={error} />
      <div class="text" ref={parent} />
      <Overridden />
      {workspace.failure && (
        <ul class="notice error problems" aria-label="Errors">
          {workspace.failure.problems.map(({ file, line, column = 1, message }) => (
            <li>
              {file && line && (
                <button class="quiet" onClick={() => (file === path ? editor?.goTo({ line, column }) : onOpen(file))}>
                  {baseName(file)}:{line}:{column}
                </button>
              )}
              {message}
            </li>
          ))}
        </ul>
      )}
      <p class="faint hint">
        {readOnly
          ? "This server is read-only."
          : file.builtin
            ? "A built-in can be edited here but not saved: steelyard init makes a copy that can."
            : "Every view follows your edits. Save writes them."}{" "}
        Esc and then Tab leaves the editor.
      </p>
    </section>
  );
}

/** The values in the text that a slider has been moved away from. */
function Overridden() {
  const { ruleset, setup, sliders } = useBench();
  const written = valuesUnder(ruleset, setup.modes);
  const moved = Object.entries(setup.set);
  return moved.length === 0 ? null : (
    <p class="notice notes row" aria-label="Sliders over the text">
      Sliders count in place of the text:
      {moved.map(([name, value]) => (
        <button class="toggle" title="Put the slider back" onClick={() => sliders.reset([name])}>
          {name} {showValue(ruleset, name, value)}, not {showValue(ruleset, name, written[name] ?? value)} ×
        </button>
      ))}
    </p>
  );
}
