import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { Latest } from "./queue.ts";

/** A queue of tasks that never end by themselves, and a log of what befalls them. */
function watched() {
  const [queue, log] = [new Latest(), [] as string[]];
  const show = new Map<string, () => void>();
  const run = (name: string) =>
    queue.run((signal, shown) => {
      log.push(`start ${name}`);
      show.set(name, shown);
      signal.addEventListener("abort", () => log.push(`cancel ${name}`));
      return new Promise(() => undefined);
    });
  return { run, show, log };
}

test("a first answer may land, and then only the newest request runs", () => {
  const { run, show, log } = watched();
  ["a", "b", "c"].forEach(run);
  show.get("a")?.();
  show.get("c")?.();
  run("d");
  assert.deepEqual(log, ["start a", "cancel a", "start c", "cancel c", "start d"]);
});

test("a slow first answer is cancelled", async () => {
  const { run, log } = watched();
  ["a", "b"].forEach(run);
  await sleep(200);
  assert.deepEqual(log, ["start a", "cancel a", "start b"]);
});
