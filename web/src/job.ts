// Running the server's jobs from a view: the newest request wins, and a slow one answers roughly first.
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { call, messageOf, type Job, type Request, type Result } from "./api.ts";
import { useBench } from "./bench.ts";
import { Latest } from "./queue.ts";
import type { Progress } from "./ui/card.tsx";

export interface Answer<T> extends Progress {
  /** The last good result, which stays through errors and newer requests. */
  data?: T;
}

interface Options<J extends Job> {
  /** Changes to the request, such as a small count of fights, that make a quick first answer. */
  rough?: Partial<Request<J>>;
  /** Ask about the rules as they are on disk, without sliders or drafts. */
  saved?: boolean;
  /** Another answer that matters more, and has the processor first. */
  after?: Progress;
}

/** A job that answers within this many milliseconds needs no rough answer. */
const QUICK = 40;
/** The full answer waits this long, so that it does not take the processor from a slider that is still moving. */
const SETTLE = 90;
const REMEMBERED = 40;

const remembered = new Map<string, unknown>();

function remember(key: string, result: unknown) {
  remembered.set(key, result);
  for (const old of [...remembered.keys()].slice(0, -REMEMBERED)) remembered.delete(old);
}

/** Runs a job under the current modes and sliders, and again whenever they, the request or the files change. */
export function useJob<J extends Job>(
  job: J,
  request: Request<J> | undefined,
  { rough, saved, after }: Options<J> = {},
): Answer<Result<J>> {
  const { workspace, setup } = useBench();
  const [answer, setAnswer] = useState<Answer<Result<J>> & { key?: string }>({});
  const queue = useMemo(() => new Latest(), []);
  const lastTook = useRef(Infinity);

  const route = saved && workspace.files.some((file) => file.drafted) ? `${job}?saved=true` : job;
  const body = request && { ...setup, ...(saved && { set: {} }), ...request };
  const key = body && JSON.stringify({ route, body, rough, revision: workspace.revision });
  const waiting = after?.busy;

  useLayoutEffect(() => {
    if (!key || remembered.has(key)) {
      queue.cancel();
      return setAnswer(key ? { key, data: remembered.get(key) as Result<J> } : {});
    }
    if (waiting) return queue.cancel();
    const { route, body, rough } = JSON.parse(key);
    queue.run(async (signal, shown) => {
      try {
        if (rough && lastTook.current > QUICK) {
          setAnswer({ data: await call("POST", route, { ...body, margin: undefined, ...rough }, signal), rough: true });
          shown();
          await new Promise((resolve) => setTimeout(resolve, SETTLE));
        }
        const started = performance.now();
        lastTook.current = Infinity;
        const data = await call<Result<J>>("POST", route, body, signal);
        lastTook.current = performance.now() - started;
        remember(key, data);
        setAnswer({ key, data });
      } catch (error) {
        if (!signal.aborted) setAnswer(({ data }) => ({ key, data, error: messageOf(error) }));
      }
    });
  }, [key, waiting, queue]);
  useEffect(() => () => queue.cancel(), [queue]);

  return key ? { ...answer, busy: answer.key !== key } : {};
}

export interface Comparison<T> extends Answer<T> {
  /** The same under the saved rules, while those differ. */
  saved?: T;
}

/** useJob, with the answer under the saved rules beside it. */
export function useComparison<J extends Job>(
  job: J,
  request: Request<J> | undefined,
  options: Options<J> = {},
): Comparison<Result<J>> {
  const { unsaved } = useBench();
  const now = useJob(job, request, options);
  const saved = useJob(job, unsaved ? request : undefined, { ...options, saved: true });
  return { ...now, busy: now.busy || saved.busy, saved: saved.error ? undefined : saved.data };
}
