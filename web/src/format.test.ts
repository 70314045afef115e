import assert from "node:assert/strict";
import { test } from "node:test";
import { csv } from "./download.ts";
import { chance, parseNumber, percent, winChance } from "./format.ts";
import { sliderRange, snap } from "./shell/params.ts";
import { formatSides, parseSides, quote } from "./sides.ts";

test("a chance never rounds to certainty", () => {
  assert.deepEqual(
    [0, 0.0001, 0.4808, 0.9999, 1].map((p) => percent(p)),
    ["0.0%", "<0.1%", "48.1%", ">99.9%", "100.0%"],
  );
});

test("a rare chance is not shown as none", () => {
  assert.deepEqual(
    [0.003, 0.997, 0.0003, 0.31, 0].map((p) => percent(p, 0)),
    ["0.3%", "99.7%", "<0.1%", "31%", "0%"],
  );
  assert.deepEqual([chance(0, 0.0185, 0), chance(1, 0.0019), chance(0, undefined, 0)], ["<2%", ">99.8%", "0%"]);
});

test("a lower bound has one sign", () => {
  const shown = [0, 0.5, 0.9999].map((win) => winChance({ win, margin: 0.001, at_least: true }));
  assert.deepEqual(shown, ["≥ 0.0%", "≥ 50.0%", "≥ 99.9%"]);
});

test("numbers are read as people type them, or not at all", () => {
  assert.deepEqual(["0.3", "0,3", " 30 %", ".3", "3e-1", "0,300"].map(parseNumber), Array(6).fill(0.3));
  assert.deepEqual(["", "1,200", "0x10", "three", "1e999"].map(parseNumber), Array(5).fill(undefined));
});

test("names stay text in CSV", () => {
  assert.equal(csv([{ name: "=1+1", gap: -2 }, { name: 'a "b", c' }]), 'name,gap\r\n\'=1+1,-2\r\n"a ""b"", c",\r\n');
});

test("a fight survives the builder", () => {
  const text = 'knight@(level+2)+plate:hp=max(1, 2) "old ogre@3+iron hide" vs nest then boss+elite';
  const sides = parseSides(text);
  assert.deepEqual(sides.left[0], { name: "knight", level: "(level+2)", traits: ["plate"], overrides: ":hp=max(1, 2)" });
  assert.deepEqual(
    sides.stages.map((side) => side[0]?.name),
    ["nest", "boss"],
  );
  assert.deepEqual(sides.left[1], { name: "old ogre", level: "3", traits: ["iron hide"], overrides: "" });
  assert.equal(formatSides(sides), text);
  assert.equal(quote("Vampire, Bat Form +1"), '"Vampire, Bat Form 1"');
});

test("a slider offers only values that the param takes", () => {
  assert.deepEqual(sliderRange({ name: "a", value: 0.3, percent: true }, 0.3), { min: 0, max: 1, step: 0.01 });
  assert.deepEqual(sliderRange({ name: "a", value: -4, step: 2 }, -4), { min: -12, max: 12, step: 2 });
  assert.deepEqual(
    [0, 1.26, 9].map((value) => snap({ name: "a", value: 1, min: 0.5, max: 3.1, step: 0.25 }, value)),
    [0.5, 1.25, 3],
  );
});
