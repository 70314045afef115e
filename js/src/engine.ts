// The line to the WebAssembly module, which is built from ../wasm.
import "./wasm_exec.js";
import type { Problem } from "./types.js";

/** Where steelyard.wasm comes from: its address, its bytes, or the module compiled. */
export type WasmSource = URL | string | BufferSource | WebAssembly.Module;

/** "unusable" is a refused action, which leaves the fight as it was; "too_large" is exact odds of too big a fight. */
export type ErrorCode = "invalid" | "unusable" | "too_large";

export class SteelyardError extends Error {
  override readonly name = "SteelyardError";

  constructor(
    message: string,
    readonly code: ErrorCode,
    readonly problems: readonly Problem[],
  ) {
    super(message);
  }
}

/** Decimal strings, so that it can be kept as JSON. */
export interface RandomState {
  high: string;
  low: string;
}

/** A seeded source of chance. It gives the same fights as Go's rand.NewPCG(seed1, seed2). */
export class Random {
  /** Keep this with a save, and assign it to go on from there. */
  state: RandomState;

  constructor(seed1: number | bigint, seed2: number | bigint = 0) {
    const word = (seed: number | bigint): string => BigInt.asUintN(64, BigInt(seed)).toString();
    this.state = { high: word(seed1), low: word(seed2) };
  }
}

interface Answer<T> {
  result: T;
  random?: RandomState;
  failure?: { code: ErrorCode; message: string; problems: Problem[] };
}

type Engine = (method: string, request: string) => string;

interface GoGlobals {
  Go: new () => { importObject: WebAssembly.Imports; run(instance: WebAssembly.Instance): Promise<void> };
  steelyardEngine?: Engine;
}

let engine: Engine | undefined;
let starting: Promise<void> | undefined;

/** Starts the module, once. After a failure it may be tried again. */
export function start(source: WasmSource = new URL("steelyard.wasm", import.meta.url)): Promise<void> {
  starting ??= instantiate(source).catch((error: unknown) => {
    starting = undefined;
    throw error;
  });
  return starting;
}

async function instantiate(source: WasmSource): Promise<void> {
  const globals = globalThis as unknown as GoGlobals;
  const go = new globals.Go();
  const module = source instanceof WebAssembly.Module ? source : await WebAssembly.compile(await bytesOf(source));
  void go.run(await WebAssembly.instantiate(module, go.importObject)); // it returns once main is waiting
  engine = globals.steelyardEngine;
  delete globals.steelyardEngine;
}

async function bytesOf(source: URL | string | BufferSource): Promise<BufferSource> {
  if (typeof source !== "string" && !(source instanceof URL)) {
    return source;
  }
  if (source instanceof URL && source.protocol === "file:") {
    // Not an import, which bundlers for the browser would try to follow.
    return new Uint8Array(await process.getBuiltinModule("node:fs/promises").readFile(source));
  }
  const response = await fetch(source);
  if (!response.ok) {
    throw new Error(`cannot fetch ${source}: ${response.status} ${response.statusText}`);
  }
  return response.arrayBuffer();
}

/** JSON would turn NaN into null, which reads as an argument left out. */
function finiteOnly(key: string, value: unknown): unknown {
  if (typeof value === "number" && !Number.isFinite(value)) {
    const message = `${key} must be a finite number`;
    throw new SteelyardError(message, "invalid", [{ file: "", line: 0, column: 0, message }]);
  }
  return value;
}

export function call<T>(method: string, request: object, random?: Random): T {
  if (!engine) {
    throw new Error("steelyard.wasm has not started");
  }
  const answer = JSON.parse(engine(method, JSON.stringify({ ...request, random: random?.state }, finiteOnly))) as Answer<T>;
  if (random && answer.random) {
    random.state = answer.random;
  }
  if (answer.failure) {
    throw new SteelyardError(answer.failure.message, answer.failure.code, answer.failure.problems);
  }
  return answer.result;
}

const finalizers = new FinalizationRegistry<number>((handle) => call("free", { handle }));

/** Frees what the module holds under a handle once its owner has been collected. */
export function own(owner: object, handle: number): void {
  finalizers.register(owner, handle);
}
