// What every view shares: the workspace as the server has it, and the unsaved work on top.
import { createContext } from "preact";
import { useContext, useEffect, useLayoutEffect, useState } from "preact/hooks";
import { update, useAddress } from "./address.ts";
import { call, type Schema } from "./api.ts";
import { Drafts } from "./pending/drafts.ts";
import { Sliders, type Setup } from "./pending/sliders.ts";

export type Workspace = Schema<"Workspace">;
export type Ruleset = Schema<"Description">;

export interface Bench {
  workspace: Workspace;
  ruleset: Ruleset;
  setup: Setup;
  sliders: Sliders;
  drafts: Drafts;
  /** Whether sliders or drafts make the rules that jobs see differ from the files. */
  differs: boolean;
  /** Whether there is anything at all to save or discard. */
  unsaved: boolean;
  /** Whether no job can be answered, because the server is away or a file is broken. */
  stalled: boolean;
  /** Whether the rules are a game's project as it is, with no ruleset of the user's. */
  onlyProject: boolean;
}

export const BenchContext = createContext<Bench | undefined>(undefined);

export function useBench(): Bench {
  const bench = useContext(BenchContext);
  if (!bench) throw new Error("useBench needs a BenchContext");
  return bench;
}

const POLL_MS = 500;

/** The page's one Drafts, which follows the server. */
export function useDrafts(): Drafts {
  const [drafts] = useState(() => new Drafts({ call, tab: sessionStorage, browser: localStorage }));
  const [, setChanges] = useState(0);
  useEffect(() => {
    drafts.onChange = () => setChanges((n) => n + 1);
    let timer: ReturnType<typeof setTimeout>;
    const poll = () => drafts.poll().finally(() => (timer = setTimeout(poll, POLL_MS)));
    const warn = (event: Event) => drafts.waiting.length > 0 && event.preventDefault();
    void poll();
    addEventListener("beforeunload", warn);
    return () => {
      clearTimeout(timer);
      removeEventListener("beforeunload", warn);
    };
  }, [drafts]);
  return drafts;
}

export function useBenchOver(drafts: Drafts, workspace: Workspace): Bench {
  const { ruleset } = workspace;
  const sliders = new Sliders(ruleset, useAddress(), workspace.setup, update);
  useLayoutEffect(() => sliders.pin());
  const differs = Object.keys(sliders.setup.set).length > 0 || workspace.files.some((file) => file.drafted);
  return {
    workspace,
    ruleset,
    setup: sliders.setup,
    sliders,
    drafts,
    differs,
    unsaved: differs || drafts.waiting.length > 0 || sliders.overtaken.length > 0,
    stalled: Boolean(drafts.offline ?? workspace.failure ?? workspace.bestiary?.failure),
    onlyProject: workspace.files.every((file) => file.in_project),
  };
}
