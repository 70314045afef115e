// One file of the ruleset in the editor. What is typed goes to the server as a draft.
import { useEffect, useRef, useState } from "preact/hooks";
import { call, messageOf, type Schema } from "../../api.ts";
import { useBench, type Workspace } from "../../bench.ts";
import type { Editor } from "../../editor/editor.ts";
import { count } from "../../format.ts";
import { ErrorNotice, Toggle } from "../../ui/controls.tsx";

const PAUSE_MS = 250;

/** Sends a file's edits in order, after a pause in the typing. */
class Drafts {
  /** The version on disk that the editor's text comes from. */
  version = "";
  /** How many edits there have been. Text that was fetched before the last one is out of date. */
  edits = 0;
  private unsent?: string;
  private sending = false;
  private timer?: ReturnType<typeof setTimeout>;

  constructor(
    private path: string,
    private onAnswer: (workspace?: Workspace, error?: string) => void,
  ) {}

  get pending(): boolean {
    return this.sending || this.unsent !== undefined;
  }

  typed(text: string): void {
    this.unsent = text;
    this.edits++;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => void this.flush(), PAUSE_MS);
  }

  async flush(): Promise<void> {
    const text = this.unsent;
    if (this.sending || text === undefined) return;
    [this.sending, this.unsent] = [true, undefined];
    try {
      const workspace = await call<Workspace>("PUT", "draft", { path: this.path, text, version: this.version });
      this.sending = false;
      this.onAnswer(workspace);
      await this.flush();
    } catch (error) {
      // It stays pending, so that nothing from the server replaces what was typed.
      [this.sending, this.unsent] = [false, this.unsent ?? text];
      this.onAnswer(undefined, messageOf(error));
    }
  }
}

const loadEditor = (): Promise<typeof import("../../editor/editor.ts")> => {
  const bundle = "./editor.js";
  return import(bundle);
};

const baseName = (path: string) => path.split(/[/\\]/).at(-1) ?? path;

export function FileEditor({ file, onOpen }: { file: Schema<"FileState">; onOpen: (path: string) => void }) {
  const { workspace, adopt } = useBench();
  const { path } = file;
  const { read_only: readOnly, revision, marks } = workspace;
  const parent = useRef<HTMLDivElement>(null);
  const [editor, setEditor] = useState<Editor>();
  const [error, setError] = useState<string>();
  const [drafts] = useState(
    () =>
      new Drafts(path, (answer, error) => {
        if (answer) adopt(answer);
        setError(error);
      }),
  );

  useEffect(() => {
    const made = loadEditor().then(({ createEditor }) => {
      const editor =
        parent.current && createEditor({ parent: parent.current, path, readOnly, onChange: (text) => drafts.typed(text) });
      setEditor(editor ?? undefined);
      return editor;
    });
    made.catch((error) => setError(messageOf(error)));
    return () => {
      void drafts.flush();
      void made.then((editor) => editor?.destroy());
    };
  }, [path, readOnly, drafts]);

  useEffect(() => {
    if (!editor) return;
    void drafts.flush();
    if (drafts.pending) return;
    const { edits } = drafts;
    const controller = new AbortController();
    call<Schema<"FileText">>("GET", `file?path=${encodeURIComponent(path)}`, undefined, controller.signal).then(
      ({ text, version }) => {
        if (drafts.edits !== edits) return;
        drafts.version = version;
        editor.setText(text);
        editor.setMarks(marks.filter((mark) => mark.file === path));
      },
      (error) => controller.signal.aborted || setError(messageOf(error)),
    );
    return () => controller.abort();
  }, [editor, path, revision, marks, drafts]);

  const discard = () =>
    call<Workspace>("DELETE", `draft?path=${encodeURIComponent(path)}`).then(adopt, (error) => setError(messageOf(error)));
  const status = workspace.failure ? (
    <span class="badge bad">✗ {count(workspace.failure.problems.length, "error")}</span>
  ) : (
    <span class="badge good">✓ no errors</span>
  );
  return (
    <section class="card editor" aria-label="Editor">
      <header class="row">
        {workspace.files.map((other) => (
          <Toggle
            label={baseName(other.path) + (other.drafted ? " •" : "")}
            hint={other.path}
            value={other.path === path}
            onChange={() => onOpen(other.path)}
          />
        ))}
        <span class="grow" />
        {file.drafted && (
          <button class="quiet" onClick={discard}>
            Discard this edit
          </button>
        )}
        <span role="status">{status}</span>
      </header>
      {file.conflicted && (
        <p class="notice">
          This file has changed on disk since you began to edit it, so your edit cannot be saved over it. Copy what you need, then
          discard it.
        </p>
      )}
      <ErrorNotice text={error} />
      <div class="text" ref={parent} />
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
