// What every view shares: the workspace as the server has it, and the modes and sliders on top.
import { createContext } from "preact";
import { useCallback, useContext, useEffect, useState } from "preact/hooks";
import { update, useAddress } from "./address.ts";
import { call, messageOf, type Schema } from "./api.ts";

export type Workspace = Schema<"Workspace">;
export type Ruleset = Schema<"Description">;
export type Values = Record<string, number>;

export interface Setup {
  modes: string[];
  set: Values;
}

export interface Bench {
  workspace: Workspace;
  ruleset: Ruleset;
  setup: Setup;
  /** Whether sliders or drafts make the rules differ from the files. */
  unsaved: boolean;
  /** Takes in a workspace that the server has just answered with. */
  adopt: (workspace: Workspace) => void;
}

export const BenchContext = createContext<Bench | undefined>(undefined);

export function useBench(): Bench {
  const bench = useContext(BenchContext);
  if (!bench) throw new Error("useBench needs a BenchContext");
  return bench;
}

const POLL_MS = 500;

/** The workspace, which follows the files on disk. */
export function useWorkspace() {
  const [workspace, setWorkspace] = useState<Workspace>();
  const [offline, setOffline] = useState<string>();
  const adopt = useCallback(
    (next: Workspace) => setWorkspace((last) => (last && last.revision >= next.revision ? last : next)),
    [],
  );
  const revision = workspace?.revision;
  useEffect(() => {
    let timer: ReturnType<typeof setTimeout>;
    let stopped = false;
    const poll = async () => {
      try {
        const current =
          revision && (document.hidden || revision === (await call<Schema<"Revision">>("GET", "revision")).revision);
        if (!current) adopt(await call("GET", "workspace"));
        setOffline(undefined);
      } catch (error) {
        setOffline(messageOf(error));
      }
      if (!stopped) timer = setTimeout(poll, POLL_MS);
    };
    timer = setTimeout(poll, revision ? POLL_MS : 0);
    return () => {
      stopped = true;
      clearTimeout(timer);
    };
  }, [revision, adopt]);
  return { workspace, offline, adopt };
}

/** Each param's value under some modes, before any slider. */
export function valuesUnder(ruleset: Pick<Ruleset, "params" | "modes">, modes: string[]): Values {
  const base = Object.fromEntries(ruleset.params.map((param) => [param.name, param.value]));
  return Object.assign(base, ...modes.map((name) => ruleset.modes.find((mode) => mode.name === name)?.set));
}

export const list = (text: string | undefined) => text?.split(",").filter(Boolean);

/** The setup in the URL, or else on the server's command line, less whatever the ruleset does not have. */
export function useSetup({ ruleset, setup }: Workspace): Setup {
  const address = useAddress();
  const modes = (list(address.modes) ?? setup.modes ?? []).filter((name) => ruleset.modes.some((mode) => mode.name === name));
  const base = valuesUnder(ruleset, modes);
  const pairs = list(address.set)?.map((pair) => pair.split(":")) ?? Object.entries(setup.set ?? {});
  const moved = pairs
    .map(([name, value]) => [String(name), Number(value)] as const)
    .filter(([name, value]) => Object.hasOwn(base, name) && Number.isFinite(value) && value !== base[name]);
  return { modes, set: Object.fromEntries(moved) };
}

export function setSliders(set: Values): void {
  update({
    set: Object.entries(set)
      .map((pair) => pair.join(":"))
      .join(","),
  });
}
