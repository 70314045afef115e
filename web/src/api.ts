// The server's routes, typed from its own OpenAPI description (npm run types).
import type { components, paths } from "./schema.d.ts";

export type Schema<Name extends keyof components["schemas"]> = components["schemas"][Name];

interface JSONBody<T> {
  content: { "application/json": T };
}
type Post<Path> = Path extends { post: { requestBody: JSONBody<infer In>; responses: { 200: JSONBody<infer Out> } } }
  ? { request: In; result: Out }
  : never;

/** The name of a job, such as "fight". */
export type Job = {
  [P in keyof paths]: [Post<paths[P]>] extends [never] ? never : P extends `/api/${infer Name}` ? Name : never;
}[keyof paths];
export type Request<J extends Job> = Post<paths[`/api/${J}`]>["request"];
export type Result<J extends Job> = Post<paths[`/api/${J}`]>["result"];

export class Refusal extends Error {
  constructor(readonly failure: Schema<"Failure">) {
    super(failure.message);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Refusal ? error.message : "The server does not answer. Is steelyard serve still running?";
}

async function send(method: string, route: string, body?: unknown, signal?: AbortSignal): Promise<Response> {
  const content = body === undefined ? {} : { body: JSON.stringify(body), headers: { "Content-Type": "application/json" } };
  const response = await fetch(`api/${route}`, { method, signal, ...content });
  if (!response.ok) throw new Refusal(await response.json());
  return response;
}

export async function call<T>(method: string, route: string, body?: unknown, signal?: AbortSignal): Promise<T> {
  return (await send(method, route, body, signal)).json();
}

/** A job's result, and the params that it read. */
export interface Reply<T> {
  data: T;
  reads?: string[];
}

export async function runJob<T>(route: string, body: unknown, signal: AbortSignal): Promise<Reply<T>> {
  const response = await send("POST", route, body, signal);
  const reads = (response.headers.get("Steelyard-Params") ?? "").split(",").filter(Boolean).map(decodeURIComponent);
  const data = await response.json();
  signal.throwIfAborted(); // an answer that had already arrived is just as unwanted
  return { data, reads };
}

/** Tunes, and reports the share of the work that is done as it goes. */
export async function tune(
  request: Request<"tune">,
  signal: AbortSignal,
  onProgress: (share: number) => void,
): Promise<Result<"tune">> {
  const reader = (await send("POST", "tune/stream", request, signal)).body?.pipeThrough(new TextDecoderStream()).getReader();
  for (let unread = "", chunk = await reader?.read(); chunk?.value; chunk = await reader?.read()) {
    const events = (unread + chunk.value).split("\n\n");
    unread = events.pop() ?? "";
    for (const event of events) {
      const data = JSON.parse(event.slice(event.indexOf("data: ") + "data: ".length));
      if (event.startsWith("event: result")) return data;
      if (event.startsWith("event: failure")) throw new Refusal(data);
      onProgress(data.expected ? data.done / data.expected : 0);
    }
  }
  throw new Error("the stream ended early");
}
