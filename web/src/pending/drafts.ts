// Unsaved edits of the files, from the moment that they are typed.
//
// Each goes to the server with the text that it was made against, and the server merges it into the file's draft,
// which every tab shares. Until then it waits here, and in the tab's storage. The browser also keeps a copy of the
// server's drafts, and gives them back to a server that has been started again.
import { messageOf, Refusal, type call, type Schema } from "../api.ts";

type Workspace = Schema<"Workspace">;
type FileState = Schema<"FileState">;
export type Keep = "mine" | "theirs";

interface Waiting {
  /** The id of its file. */
  file: string;
  /** Why the server did not take it, and when. It is offered again once anything has changed. */
  refused?: { revision: number; message: string; conflicts?: Schema<"Conflict">[] };
}

export interface TextEdit extends Waiting, Schema<"Draft"> {
  keep?: Keep;
}

export interface TableEdit extends Waiting {
  grid: Schema<"TableEdit">;
  /** The revision that first has it. */
  landed?: number;
}

export type Edit = TextEdit | TableEdit;

export const isText = (edit: Edit): edit is TextEdit => "text" in edit;

type Shelf = Pick<Storage, "getItem" | "setItem" | "removeItem">;

export interface Surroundings {
  call: typeof call;
  /** Storage of this tab's own, and storage that all share. */
  tab: Shelf;
  browser: Shelf;
}

interface Copy {
  started: number;
  draft?: Schema<"Draft">;
}

const WAITING = "steelyard-edits";
const copyKey = (file: FileState) => `steelyard-draft-${file.id}`;
const PAUSE_MS = 250;

function load<T>(shelf: Shelf, key: string): T | undefined {
  return JSON.parse(shelf.getItem(key) ?? "null") ?? undefined;
}

function store(shelf: Shelf, key: string, value: unknown) {
  try {
    shelf.setItem(key, JSON.stringify(value));
  } catch {
    shelf.removeItem(key); // It is full. What is in memory still counts, and an older copy would mislead.
  }
}

export class Drafts {
  workspace?: Workspace;
  /** Why the server cannot be reached. */
  offline?: string;
  /** The last table edits that the server took, for a grid to show until it has caught up. */
  landed: TableEdit[] = [];
  onChange?: () => void;

  private queue: Edit[];
  private sending = Promise.resolve();
  private timer?: ReturnType<typeof setTimeout>;

  constructor(private surroundings: Surroundings) {
    this.queue = load(surroundings.tab, WAITING) ?? [];
  }

  /** The edits that the server does not have yet. Those of another ruleset's files lie by until it is served again. */
  get waiting(): Edit[] {
    return this.queue.filter((edit) => this.fileOf(edit));
  }

  fileOf(edit: Edit): FileState | undefined {
    return this.workspace?.files.find(({ id }) => id === edit.file);
  }

  /** A file's text as it was last typed here, if the server does not have that yet. */
  typed(file: FileState): TextEdit | undefined {
    return this.queue.filter(isText).findLast((edit) => edit.file === file.id);
  }

  type(file: FileState, before: string, text: string): void {
    const last = this.typed(file);
    if (last?.text === before) Object.assign(last, { text, refused: last.refused && { ...last.refused, revision: 0 } });
    else this.queue.push({ file: file.id, base: before, text });
    this.changed();
    clearTimeout(this.timer);
    this.timer = setTimeout(() => void this.send(), PAUSE_MS);
  }

  /** Puts new texts in place of those that some files had in a workspace. */
  async replace(from: Workspace, texts: { file: string; text: string }[]): Promise<void> {
    for (const { file: path, text } of texts) {
      const version = from.files.find((file) => file.path === path)?.version;
      this.adopt(await this.surroundings.call("PUT", "draft", { path, text, version }));
    }
  }

  /** A cell that is typed again is taken out of any edit that was refused, and the rest of that has another chance. */
  editTable(file: FileState, grid: Schema<"TableEdit">): void {
    const retyped = (old: Schema<"CellEdit">) => grid.cells?.some(({ row, column }) => row === old.row && column === old.column);
    for (const edit of this.queue) {
      if (isText(edit) || !edit.refused || edit.grid.table !== grid.table || !edit.grid.cells?.some(retyped)) continue;
      edit.grid.cells = edit.grid.cells.filter((cell) => !retyped(cell));
      edit.refused = undefined;
    }
    this.queue.push({ file: file.id, grid });
    this.changed();
    void this.send();
  }

  /** Settles an edit that overlaps the server's draft. */
  keep(edit: TextEdit, keep: Keep): Promise<void> {
    Object.assign(edit, { keep, refused: undefined });
    return this.send();
  }

  /** Settles a draft that overlaps a change on disk. */
  settle({ revision }: Workspace, { path }: FileState, keep: Keep): Promise<void> {
    return this.request("POST", "settle", { revision, path, keep });
  }

  drop(edits: Edit[]): void {
    this.queue = this.queue.filter((edit) => !edits.includes(edit));
    this.changed();
  }

  /** Discards some waiting edits, and the drafts that there were at a revision. If more have come since, it fails and discards nothing. */
  discard(revision: number, edits: Edit[], path = ""): Promise<void> {
    return this.request("DELETE", `draft?revision=${revision}&path=${encodeURIComponent(path)}`, undefined, edits);
  }

  save(request: Schema<"SaveRequest">): Promise<void> {
    return this.request("POST", "save", request);
  }

  /** Catches up with the server, and offers it what is waiting. */
  async poll(): Promise<void> {
    const { call } = this.surroundings;
    try {
      const known = this.workspace && (await call<Schema<"Revision">>("GET", "revision")).revision === this.workspace.revision;
      if (!known) this.adopt(await call("GET", "workspace"));
      this.setOffline(undefined);
    } catch (error) {
      return this.setOffline(messageOf(error));
    }
    await this.send();
  }

  /** Offers the server each waiting edit in turn. */
  send(): Promise<void> {
    return this.inTurn(async () => {
      for (let edit = this.next(); edit && !this.offline; edit = this.next()) await this.offer(edit);
    });
  }

  private inTurn(task: () => Promise<void>): Promise<void> {
    const done = this.sending.then(task);
    this.sending = done.catch(() => undefined);
    return done;
  }

  private request(method: string, route: string, body: unknown, ended: Edit[] = []): Promise<void> {
    return this.inTurn(async () => {
      const workspace = await this.surroundings.call<Workspace>(method, route, body);
      this.drop(ended);
      this.adopt(workspace);
    });
  }

  /** A text edit builds on the one before it, so it waits for that. */
  private next(): Edit | undefined {
    const { waiting } = this;
    const isFirst = (edit: Edit) => !isText(edit) || edit === waiting.find((other) => isText(other) && other.file === edit.file);
    return waiting.find((edit) => isFirst(edit) && edit.refused?.revision !== this.workspace?.revision);
  }

  private async offer(edit: Edit): Promise<void> {
    const { call } = this.surroundings;
    const revision = this.workspace?.revision ?? 0;
    try {
      // A server that has just been started again must get its drafts back before anything that builds on them.
      if ((await call<Schema<"Revision">>("GET", "revision")).revision !== revision)
        return this.adopt(await call("GET", "workspace"));
      let workspace: Workspace;
      if (isText(edit)) {
        const { base, text, keep } = edit;
        workspace = await call("PUT", "draft", { path: this.fileOf(edit)?.path, base, text, keep });
        if (edit.text === text) this.drop([edit]);
        else Object.assign(edit, { base: text, keep: undefined, refused: undefined });
      } else {
        workspace = await call("PATCH", "grid", edit.grid);
        this.landed = [...this.landed.slice(-20), { ...edit, refused: undefined, landed: workspace.revision }];
        this.drop([edit]);
      }
      this.adopt(workspace);
    } catch (error) {
      if (!(error instanceof Refusal)) return this.setOffline(messageOf(error));
      edit.refused = { revision, message: error.message, conflicts: error.failure.conflicts };
      this.changed();
    }
  }

  private adopt(next: Workspace): void {
    const last = this.workspace;
    if (last?.started === next.started && last.revision > next.revision) return;
    this.workspace = next;
    const { browser } = this.surroundings;
    for (const file of next.read_only ? [] : next.files) {
      const inMemory = last && { started: last.started, draft: last.files.find(({ id }) => id === file.id)?.draft };
      const copy = load<Copy>(browser, copyKey(file)) ?? inMemory;
      if (copy?.draft && copy.started !== next.started) this.queue.unshift({ file: file.id, ...copy.draft });
      store(browser, copyKey(file), { started: next.started, draft: file.draft });
    }
    this.changed();
  }

  private setOffline(reason?: string): void {
    if (reason === this.offline) return;
    this.offline = reason;
    this.onChange?.();
  }

  private changed(): void {
    store(this.surroundings.tab, WAITING, this.queue);
    this.onChange?.();
  }
}
