// Running the server's jobs from a view: the newest request wins, and a slow one answers roughly first.
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { messageOf, runJob, type Job, type Reply, type Request, type Result } from "./api.ts";
import { useBench } from "./bench.ts";
import { Latest } from "./queue.ts";
import { useReading } from "./reads.ts";
import type { Progress } from "./ui/card.tsx";

export interface Answer<T> extends Progress {
  /** The last good result. It stays through errors and newer requests, and is then stale. */
  data?: T;
  /** The revision of the files that it was asked for at. */
  revision?: number;
}

interface Options<J extends Job> {
  /** Changes to the request, such as a small count of fights, that make a quick first answer. */
  rough?: Partial<Request<J>>;
  /** Ask about the rules as they are on disk, without sliders or drafts. */
  saved?: boolean;
  /** Another answer that matters more, and has the processor first. */
  after?: Progress;
}

interface State<T> extends Partial<Reply<T>>, Pick<Answer<T>, "rough" | "error" | "revision"> {
  /** The request that data is for, and the last one that has ended. */
  shown?: string;
  ended?: string;
}

/** A job that answers within this many milliseconds needs no rough answer. */
const QUICK = 40;
/** The full answer waits this long, so that it does not take the processor from a slider that is still moving. */
const SETTLE = 90;
const REMEMBERED = 40;

const remembered = new Map<string, unknown>();

function remember(key: string, state: unknown) {
  remembered.set(key, state);
  for (const old of [...remembered.keys()].slice(0, -REMEMBERED)) remembered.delete(old);
}

/** Runs a job under the current modes and sliders, and again whenever they, the request or the files change. */
export function useJob<J extends Job>(
  job: J,
  request: Request<J> | undefined,
  { rough, saved, after }: Options<J> = {},
): Answer<Result<J>> {
  const { workspace, setup, stalled } = useBench();
  const [state, setState] = useState<State<Result<J>>>({});
  const queue = useMemo(() => new Latest(), []);
  const lastTook = useRef(Infinity);

  const route = `${job}?params=true${saved && workspace.files.some((file) => file.drafted) ? "&saved=true" : ""}`;
  const body = request && { ...setup, ...(saved && { set: {} }), ...request };
  const key = body && JSON.stringify({ route, body, rough, revision: workspace.revision });
  const waiting = stalled || after?.busy;

  useLayoutEffect(() => {
    if (!key || remembered.has(key)) {
      queue.cancel();
      return setState(key ? (remembered.get(key) as State<Result<J>>) : {});
    }
    if (waiting) return queue.cancel();
    const { route, body, rough, revision } = JSON.parse(key);
    queue.run(async (signal, shown) => {
      try {
        // Under best play the search takes the time, however few fights measure it.
        if (rough && body.play !== "best" && lastTook.current > QUICK) {
          const { data } = await runJob<Result<J>>(route, { ...body, margin: undefined, ...rough }, signal);
          setState(({ reads }) => ({ data, reads, revision, shown: key, rough: true }));
          shown();
          await new Promise((resolve) => setTimeout(resolve, SETTLE));
        }
        const started = performance.now();
        lastTook.current = Infinity;
        const answered = { ...(await runJob<Result<J>>(route, body, signal)), revision, shown: key, ended: key };
        lastTook.current = performance.now() - started;
        remember(key, answered);
        setState(answered);
      } catch (error) {
        if (!signal.aborted) setState((last) => ({ ...last, reads: undefined, ended: key, error: messageOf(error) }));
      }
    });
  }, [key, waiting, queue]);
  useEffect(() => () => queue.cancel(), [queue]);
  useReading(Boolean(key) && !saved, state.reads);

  if (!key) return {};
  const { data, revision, shown, ended } = state;
  // While nothing can be answered, the page says why once, and not in every card.
  const error = ended === key && !stalled ? state.error : undefined;
  return { data, revision, error, rough: state.rough, stale: data && shown !== key, busy: ended !== key && !stalled };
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
  const { differs } = useBench();
  const now = useJob(job, request, options);
  const saved = useJob(job, differs ? request : undefined, { ...options, saved: true });
  return { ...now, busy: now.busy || saved.busy, saved: saved.error || (saved.stale && !now.stale) ? undefined : saved.data };
}
