import assert from "node:assert/strict";
import { test } from "node:test";
import type { Address } from "../address.ts";
import { Sliders } from "./sliders.ts";

const modes = [
  { name: "pve", set: {} },
  { name: "pvp", set: { bonus: 4 } },
  { name: "solo", set: { team: 0 } },
  { name: "team", set: { team: 1 } },
] as { name: string; set: Record<string, number> }[];

/** The sliders over an address that they change, for a ruleset whose bonus can be edited. */
function bench(address: Address) {
  return (bonus = 5) => {
    const params = Object.entries({ bonus, team: 0 }).map(([name, value]) => ({ name, value }));
    return new Sliders({ params, modes }, address, {}, (changes) => (address = { ...address, ...changes }));
  };
}

test("a slider that is put back no longer overrides a mode", () => {
  const sliders = bench({});
  sliders().move({ bonus: 7 });
  sliders().switchModes(["pvp"]);
  assert.deepEqual(sliders().setup, { modes: ["pvp"], set: { bonus: 7 } });
  sliders().switchModes([]);
  sliders().move({ bonus: 5 });
  sliders().switchModes(["pvp"]);
  assert.deepEqual(sliders().setup, { modes: ["pvp"], set: {} });
});

test("rival modes are never on together, and others are", () => {
  const sliders = bench({ modes: "pve,solo,pvp,team" });
  const on = (mode: string) => (sliders().switchModes([...sliders().setup.modes, mode]), sliders().setup.modes);
  assert.deepEqual(sliders().setup.modes, ["pvp", "team"]);
  assert.deepEqual(on("solo"), ["pvp", "solo"]);
  assert.deepEqual(on("pve"), ["pve"]);
  assert.deepEqual(on("pvp"), ["pvp"]);
});

test("a slider gives way to a value that is typed later, and is not lost", () => {
  const sliders = bench({ set: "bonus:7" });
  sliders().pin();
  assert.deepEqual([sliders(6).setup.set, sliders(6).overtaken], [{}, [{ name: "bonus", value: 7, was: 5, now: 6 }]]);
  assert.deepEqual([sliders(7).setup.set, sliders(7).overtaken], [{}, []]);
  sliders(6).move({ bonus: 7 });
  assert.deepEqual(sliders(6).setup.set, { bonus: 7 });
});
