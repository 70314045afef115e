import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { load, NOBODY, Random, SteelyardError, type Fight, type FightEvent, type Ruleset } from "steelyard";

function read(path: string): string {
  return readFileSync(`../${path}`, "utf8");
}

function loadFile(path: string): Promise<Ruleset> {
  return load(path, { files: { [path]: read(path) } });
}

function playOut(fight: Fight, random: Random): FightEvent[] {
  const events: FightEvent[] = [];
  while (fight.outcome === "ongoing") {
    events.push(...fight.step(random));
  }
  return events;
}

// It comes first, since only the first load that succeeds reads the module.
test("a missing module can be tried again", async () => {
  await assert.rejects(load("starter", { wasm: new URL("missing.wasm", import.meta.url) }), /ENOENT/);
  assert.equal((await load("starter")).name, "starter");
});

test("exact odds are the known answer", async () => {
  const odds = (await loadFile("examples/rulesets/duel.yaml")).odds("knight vs ogre");
  assert.equal(odds.method, "exact");
  assert.ok(Math.abs(odds.win - 0.480854070848) < 1e-11 && Math.abs(odds.mean_rounds - 20.730233975) < 1e-8);
});

test("best play is the known answer, for a fight and in a position", async () => {
  const rules = await loadFile("examples/rulesets/summon.yaml");
  assert.ok(Math.abs(rules.odds("knight vs necromancer", { play: "best" }).win - 0.778462782031) < 1e-11);
  const fight = rules.newFight([rules.spawn("knight")], [rules.spawn("necromancer")]);
  fight.step();
  const { win, ...choice } = fight.best();
  assert.deepEqual(choice, { action: "cleave", target: 1, exact: true });
  assert.ok(Math.abs(win - 0.778462782031) < 1e-11);
});

test("a fault in a ruleset has its place", async () => {
  const error = await load("game.yaml", { files: { "./game.yaml": "\ufeffformat: 1\r\nties: up\r\n" } }).catch((e: unknown) => e);
  assert.ok(error instanceof SteelyardError);
  assert.deepEqual(
    error.problems.map((p) => [p.file, p.line, p.column]),
    [["game.yaml", 2, 7]],
  );
});

test("the player chooses, and wounds carry over", async () => {
  const rules = (await loadFile("testdata/keep.yaml")).with({ modes: ["sharp"] });
  const slime = rules.spawnRecord({ name: "ooze", fields: { hp: 22 } });
  const fight = rules.newFight([rules.spawn("hero").learn("gamble")], [slime]);
  assert.equal(fight.current, NOBODY);
  fight.step();
  assert.deepEqual(
    fight.choices(0).map((c) => c.action),
    ["blast", "slash", "smite", "hex", "ward", "daze", "gamble"],
  );
  assert.deepEqual(fight.act("blast").at(-1), {
    kind: "hit",
    round: 1,
    actor: 0,
    target: 1,
    cause: "blast",
    cause_kind: "action",
    amount: 7,
    left: 15,
  });
  assert.throws(() => fight.resolve(0, "blast"), { code: "unusable" });
  fight.wait();
  fight.resolve(1, "slash", 0);
  fight.act("slash", 1);
  assert.deepEqual([fight.outcome, fight.round, slime.hp], ["win", 2, 22]);
  assert.ok([11, 12].includes(fight.rewards().gold ?? 0));

  const hero = rules.restoreCreature(fight.creature(0).save());
  assert.deepEqual([hero.hp, hero.max_hp, hero.resources, hero.stats.element], [92, 100, { mana: 1 }, "fire"]);
  assert.equal(hero.with("hp", 5).rest("nap").hp, 15);
  assert.equal(rules.oddsBetween([hero], [slime]).win, 1);
  assert.equal(rules.oddsBetween([hero.with("hp", 0)], [slime]).loss, 1);
});

test("a save and a random state go on as the fight would", async () => {
  const rules = await load("starter");
  const random = new Random(7);
  const fight = rules.newFight(rules.spawnGroup("party@9", random), rules.spawnGroup("wanderers@9", random));
  fight.step(random);
  fight.step(random);
  const kept = JSON.parse(JSON.stringify({ fight: fight.save(), state: random.state }));
  const again = Object.assign(new Random(0), { state: kept.state });
  assert.deepEqual(playOut(rules.restoreFight(kept.fight), again), playOut(fight, random));
});

test("the summoned have places of their own", async () => {
  const rules = await loadFile("examples/rulesets/summon.yaml");
  const fight = rules.newFight([rules.spawn("knight")], [rules.spawn("necromancer")]);
  assert.equal(fight.length, 5);
  assert.deepEqual(fight.place(2), { left: false, presence: "absent" });
  fight.step();
  fight.wait();
  assert.ok(fight.step().some((e) => e.kind === "entered" && e.actor === 2 && e.cause === "raise"));
  assert.equal(fight.place(2).presence, "standing");
  assert.deepEqual([fight.creature(2).name, fight.creature(2).hp, fight.fled], ["skeleton", 4, false]);
});

test("a save from Go opens", async () => {
  const fight = (await loadFile("testdata/keep.yaml")).restoreFight(read("testdata/saves/fight-1.json"));
  assert.deepEqual([fight.round, fight.sides, fight.creature(2).label], [2, { left: 1, right: 2 }, "a rat@2"]);
});

test("a Random steps as Go's PCG does, once a call", async () => {
  const random = new Random(1, 2);
  (await load("starter")).spawnGroup("party", random);
  const next = BigInt.asUintN(
    128,
    ((1n << 64n) + 2n) * 0x2360ed051fc65da44385df649fccf645n + 0x5851f42d4c957f2d14057b7ef767814fn,
  );
  assert.deepEqual(random.state, { high: String(next >> 64n), low: String(BigInt.asUintN(64, next)) });
});

test("an ability scales, and dice can be shown", async () => {
  const rules = await load("starter");
  assert.deepEqual(
    rules.scale("ember", { level: 1, modifier: -1 }).map((s) => s.ability),
    ["ember"],
  );
  assert.equal(rules.rollScale("nip", { level: 30, modifier: 5 }).tier, 4);
  const fight = rules.newFight(rules.spawnGroup("knight"), rules.spawnGroup("brute"));
  fight.keepRolls(true);
  assert.ok(playOut(fight, new Random(1)).some((e) => e.rolls?.some((roll) => roll.dice?.length === 2)));
});

test("wrong arguments throw, and the module lives on", async () => {
  const rules = await load("starter");
  const fight = rules.newFight(rules.spawnGroup("knight"), rules.spawnGroup("brute"));
  for (const wrong of [
    () => fight.creature(2),
    () => fight.choices(NOBODY),
    () => fight.creature(0.5),
    () => fight.resolve(0, "strike", NaN),
    () => rules.newFight([], []),
    () => rules.restoreFight("{"),
    () => rules.with({ mode: "pvp" } as object),
    () => rules.with({ set: { healing: Infinity } }),
  ]) {
    assert.throws(wrong, SteelyardError);
  }
  assert.equal(fight.creature(1).name, "brute");
  fight.free();
  assert.throws(() => fight.step(), /freed/);
});
