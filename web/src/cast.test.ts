import assert from "node:assert/strict";
import { test } from "node:test";
import { castOf, levelsIn, levelsText } from "./cast.ts";
import { parseSides } from "./sides.ts";

const ruleset = {
  levels: { low: 1, high: 10 },
  creatures: [
    { name: "hero", levels: { low: 1, high: 10 }, abilities: [] },
    { name: "ogre", levels: { low: 4, high: 8 }, has_level: true, abilities: [] },
  ],
  groups: [{ name: "war band", creatures: ["ogre"], levels: { low: 2, high: 6, only: [2, 4, 6] } }],
  runs: [],
};

function cast(fight: string) {
  const { left, stages } = parseSides(fight);
  return castOf(ruleset, [left, ...stages].flat());
}

test("a fight's levels suit all who take theirs from it", () => {
  assert.deepEqual(cast("hero vs Ogre").levels, [4, 5, 6, 7, 8]);
  assert.deepEqual(cast("hero vs ogre@(level+2)").levels, [2, 3, 4, 5, 6]);
  assert.deepEqual(cast("hero, hero vs. ogre@(2 + level)").levels, [2, 3, 4, 5, 6]);
  assert.deepEqual(cast("hero vs ogre@5 then full then war_band").levels, [2, 4, 6]);
  assert.deepEqual(cast("hero vs war_band").creatures, ["hero", "ogre"]);
});

test("a fight needs no level if everyone has one", () => {
  const needs = (fight: string) => [cast(fight).hasLevel, cast(fight).followsLevel];
  assert.deepEqual(needs("hero vs ogre"), [false, true]);
  assert.deepEqual(needs("hero@3 vs ogre"), [true, true]);
  assert.deepEqual(needs("hero@3 vs ogre@(level+1)"), [false, true]);
  assert.deepEqual(needs("hero@3 vs 3002"), [true, false]);
});

test("thinned levels keep both ends, and are all among those given", () => {
  assert.equal(levelsText(levelsIn({ low: 1, high: 22 }), 5), "1,5,10,15,20,22");
  assert.equal(levelsText([1, 7, 20, 45, 60, 99], 3), "1,20,60,99");
});
