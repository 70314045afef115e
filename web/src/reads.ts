// Which params the jobs in sight have read, so that the sidebar can tell the sliders that do nothing here.
import { useEffect, useState } from "preact/hooks";

/** For each job that a view has asked for, its params, or undefined until it has an answer. */
const jobs = new Map<object, string[] | undefined>();
let listener: (() => void) | undefined;

export function useReading(asked: boolean, reads?: string[]): void {
  useEffect(() => {
    if (!asked) return;
    const job = {};
    jobs.set(job, reads);
    listener?.();
    return () => {
      jobs.delete(job);
      listener?.();
    };
  }, [asked, reads]);
}

/** The params that bear on the view, or undefined while that is not known. */
export function useParamsRead(): Set<string> | undefined {
  const [names, setNames] = useState<string>();
  useEffect(() => {
    listener = () => {
      const all = [...jobs.values()];
      setNames(all.length > 0 && all.every(Boolean) ? [...new Set(all.flat())].sort().join() : undefined);
    };
    listener();
    return () => (listener = undefined);
  }, []);
  return names === undefined ? undefined : new Set(names.split(","));
}
