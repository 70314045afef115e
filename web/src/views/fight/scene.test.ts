import assert from "node:assert/strict";
import { test } from "node:test";
import { sceneAfter, turnsAround } from "./scene.ts";
import { stepsOf, tell, type Event } from "./story.ts";

const event = (kind: Event["kind"], actor: string, more: Partial<Event> = {}): Event => ({
  ...{ kind, actor, side: actor === "hero" ? "left" : "right", stage: 1, round: 1, amount: 0, left: 0, rolls: [] },
  ...more,
});
const by = (cause: string, more: Partial<Event> = {}): Partial<Event> => ({ cause, cause_kind: "action", ...more });
const start = [event("entered", "hero", { round: 0, left: 10 }), event("entered", "witch", { round: 0, left: 6 })];

function standing(events: Event[]): string {
  return sceneAfter([...start, ...events], ["cursed"])
    .map(([label, { state, hp, statuses }]) => [label, state, hp, ...statuses].join(" "))
    .join(", ");
}

test("the fallen keep what stays, get up and flee", () => {
  const fall = [
    event("applied", "witch", { target: "hero", name: "cursed" }),
    event("applied", "witch", { target: "hero", name: "slowed" }),
    event("hit", "witch", { target: "hero", left: -2 }),
    event("fell", "hero"),
  ];
  assert.equal(standing(fall), "hero fallen 0 cursed, witch standing 6");
  const later = [event("revived", "hero", { target: "hero", left: 1 }), event("left", "witch", { left: 6 })];
  assert.equal(standing([...fall, ...later]), "hero standing 1 cursed, witch fled 6");
});

test("a summon is part of its action, and stays behind in a run", () => {
  const summon = [event("used", "witch", by("raise")), event("entered", "imp", by("raise", { left: 3 }))];
  assert.deepEqual(stepsOf(summon).map(tell), ["witch uses raise, imp joins the fight with 3 hp."]);
  assert.equal(standing(summon), "hero standing 10, witch standing 6, imp standing 3");
  assert.equal(standing([...summon, event("entered", "hero", { stage: 2, round: 0, left: 7 })]), "hero standing 7");
});

test("a declared choice shows until it is used", () => {
  const events = [event("declared", "hero", by("lunge", { target: "witch" })), event("declared", "witch", by("hex"))];
  assert.deepEqual(stepsOf(events).map(tell), ["hero chooses lunge on witch, witch chooses hex."]);
  const scene = sceneAfter([...start, ...events, event("used", "witch", by("hex"))], []);
  assert.deepEqual(
    scene.map(([, { declared }]) => declared.map(({ cause }) => cause)),
    [["lunge"], []],
  );
});

test("a timeline has one mark for each turn", () => {
  const steps = stepsOf([
    ...start,
    event("used", "hero", by("cut", { tick: 60 })),
    event("used", "witch", { tick: 60, cause: "parry", cause_kind: "reaction" }),
    event("used", "hero", by("kick", { tick: 60 })),
    event("skipped", "witch", { tick: 100 }),
  ]);
  assert.deepEqual(
    turnsAround(steps, 0, 40).map(({ step, event }) => [step, event.actor, event.tick]),
    [
      [1, "hero", 60],
      [4, "witch", 100],
    ],
  );
});
