/**
 * Steelyard's combat rules inside a browser or Node game. It mirrors the Go package, which it runs as WebAssembly.
 * Only load is asynchronous. Calls that roll take a Random, and are unseeded without one. Faults throw a SteelyardError.
 * @module
 */
import { call, own, start, type Random, type WasmSource } from "./engine.js";
import type {
  Advice,
  BestOptions,
  Choice,
  CreatureRecord,
  FightEvent,
  Odds,
  OddsOptions,
  Outcome,
  Place,
  ScaleOptions,
  Setup,
  Status,
  Swap,
} from "./types.js";

export { Random, SteelyardError, type ErrorCode, type RandomState, type WasmSource } from "./engine.js";
export type * from "./types.js";
export type { Creature, Fight, Ruleset };

/** Stands where there is no creature's index. */
export const NOBODY = -1;

export interface LoadOptions {
  /** The text of the ruleset's files, by path: its YAML, its tables and whatever it extends that is not built in. */
  files?: Readonly<Record<string, string>>;
  /** By default, steelyard.wasm beside this module. Only the first load reads it. */
  wasm?: WasmSource;
}

/** Loads a built-in ruleset by name, or one of the given files. */
export async function load(name: string, options: LoadOptions = {}): Promise<Ruleset> {
  await start(options.wasm);
  return new Ruleset(call("load", { name, files: options.files }));
}

interface RulesetData {
  handle: number;
  name: string;
  params: Record<string, number>;
  creatures: string[];
}

/** A game's rules under one choice of params. It never changes. */
class Ruleset {
  readonly name: string;
  readonly params: Readonly<Record<string, number>>;
  /** The names that spawn takes. */
  readonly creatures: readonly string[];
  readonly #handle: number;

  /** @internal */
  constructor(data: RulesetData) {
    this.name = data.name;
    this.params = data.params;
    this.creatures = data.creatures;
    this.#handle = data.handle;
    own(this, data.handle);
  }

  /** @internal */
  call<T>(method: string, request: object, random?: Random): T {
    return call(method, { ...request, handle: this.#handle }, random);
  }

  /** The ruleset with a setup applied over its current params. */
  with(setup: Setup): Ruleset {
    return new Ruleset(this.call("with", { setup }));
  }

  /** Rolls one individual, written as on the command line: "ogre@10+elite:hp=300". */
  spawn(creature: string, random?: Random): Creature {
    return new Creature(this, this.call("spawn", { name: creature }, random));
  }

  /** Rolls one individual of a record. */
  spawnRecord(record: CreatureRecord, random?: Random): Creature {
    const fields = Object.fromEntries(Object.entries(record.fields).map(([name, value]) => [name, String(value)]));
    return new Creature(this, this.call("spawnRecord", { record: { ...record, fields } }, random));
  }

  /** Rolls one side of a fight: "goblin_pack@5 ogre@6". */
  spawnGroup(side: string, random?: Random): Creature[] {
    return this.call<CreatureData[]>("spawnGroup", { name: side }, random).map((data) => new Creature(this, data));
  }

  /** What an ability becomes on its ladder, with exact chances. */
  scale(ability: string, options: ScaleOptions): Swap[] {
    return this.call("scale", { name: ability, scale: options });
  }

  /** One of what scale gives, picked by its chance. */
  rollScale(ability: string, options: ScaleOptions, random?: Random): Swap {
    return this.call("rollScale", { name: ability, scale: options }, random);
  }

  /** Solves a fight between fresh spawns: "knight@10 vs ogre@12". It blocks, so give big fights to a worker. */
  odds(fight: string, options: OddsOptions = {}): Odds {
    return this.call("odds", { name: fight, odds: options });
  }

  /** Solves the fight that newFight would start: these individuals, with their wounds. */
  oddsBetween(left: readonly Creature[], right: readonly Creature[], options: OddsOptions = {}): Odds {
    return this.call("oddsBetween", { ...sides(left, right), odds: options });
  }

  /** Sets two sides against each other. Nothing is rolled until the first step or resolve. */
  newFight(left: readonly Creature[], right: readonly Creature[]): Fight {
    return new Fight(this, this.call("newFight", sides(left, right)));
  }

  /** Opens what a creature's save gave, in this release or any earlier one, in JavaScript or in Go. */
  restoreCreature(save: string): Creature {
    return new Creature(this, this.call("restoreCreature", { save }));
  }

  /** Opens what a fight's save gave. */
  restoreFight(save: string): Fight {
    return new Fight(this, this.call("restoreFight", { save }));
  }
}

function sides(left: readonly Creature[], right: readonly Creature[]): { left: string[]; right: string[] } {
  return { left: left.map((c) => c.save()), right: right.map((c) => c.save()) };
}

type CreatureData = Pick<Creature, "name" | "label" | "level" | "hp" | "max_hp" | "stats" | "resources" | "statuses"> & {
  save: string;
};

/** One individual at one moment. It never changes: a fight works on a copy. */
class Creature {
  declare readonly name: string;
  /** As the command line writes it: "ogre@10+elite". */
  declare readonly label: string;
  declare readonly level: number;
  declare readonly hp: number;
  declare readonly max_hp: number;
  /** As they were at spawn. A kind's value is its name. */
  declare readonly stats: Readonly<Record<string, number | string>>;
  declare readonly resources: Readonly<Record<string, number>>;
  declare readonly statuses: readonly Status[];
  readonly #ruleset: Ruleset;
  readonly #save: string;

  /** @internal */
  constructor(ruleset: Ruleset, { save, ...shown }: CreatureData) {
    this.#ruleset = ruleset;
    this.#save = save;
    Object.freeze(Object.assign(this, shown));
  }

  /** The creature with "hp" or a resource at an amount, kept within its min and max. */
  with(resource: string, amount: number): Creature {
    return this.#changed("creatureWith", { name: resource, amount });
  }

  /** The creature with more actions for a player to choose from. Its priority list stays as it is. */
  learn(...actions: string[]): Creature {
    return this.#changed("learn", { names: actions });
  }

  /** The creature after one of the ruleset's rests. */
  rest(rest: string, random?: Random): Creature {
    return this.#changed("rest", { name: rest }, random);
  }

  /** JSON for restoreCreature. */
  save(): string {
    return this.#save;
  }

  #changed(method: string, request: object, random?: Random): Creature {
    return new Creature(this.#ruleset, this.#ruleset.call(method, { ...request, save: this.#save }, random));
  }
}

interface Standing {
  outcome: Outcome;
  fled: boolean;
  round: number;
  current: number;
}

/** Two sides being played against each other. Creatures go by their index, the left side's first. */
class Fight {
  /** How many creatures each side was given, the fallen included. */
  readonly sides: { readonly left: number; readonly right: number };
  /** How many creatures the fight has: both sides, and then any who may be summoned. */
  readonly length: number;
  readonly ruleset: Ruleset;
  readonly #handle: number;
  #standing?: Standing;

  /** @internal */
  constructor(ruleset: Ruleset, { handle, length, ...sizes }: { handle: number; length: number; left: number; right: number }) {
    this.ruleset = ruleset;
    this.sides = sizes;
    this.length = length;
    this.#handle = handle;
    own(this, handle);
  }

  get outcome(): Outcome {
    return this.#stands().outcome;
  }

  /** Whether the fight is over because somebody left it standing. */
  get fled(): boolean {
    return this.#stands().fled;
  }

  /** 0 before the first step. */
  get round(): number {
    return this.#stands().round;
  }

  /** The creature that has an action to take. It is NOBODY before the first step and once the fight is over. */
  get current(): number {
    return this.#stands().current;
  }

  /** A creature as it stands now, ready for another fight. */
  creature(index: number): Creature {
    return new Creature(this.ruleset, this.#call("creature", { actor: index }));
  }

  /** Where a creature is. */
  place(index: number): Place {
    return this.#call("place", { actor: index });
  }

  /** What a creature can use now. An action's own when, cost and cooldown count; its priority list's conditions do not. */
  choices(index: number): Choice[] {
    return this.#call("choices", { actor: index });
  }

  /** The best choice that can be found for the current creature, of either side: for a hint, or a hard mode. The fight stays as it is. */
  best(options: BestOptions = {}): Advice {
    return this.#call("best", { best: options });
  }

  /** The current creature, if any, acts by its priority list. The fight goes on until somebody has an action to take. */
  step(random?: Random): FightEvent[] {
    return this.#play("step", {}, random);
  }

  /** step, with one of the current creature's choices. NOBODY as the target leaves the aim to the action. */
  act(action: string, target: number = NOBODY, random?: Random): FightEvent[] {
    return this.#play("act", { name: action, target }, random);
  }

  /** act, with no action. */
  wait(random?: Random): FightEvent[] {
    return this.#play("wait", {}, random);
  }

  /** Any creature uses one of its choices at once, whoever's turn it is. No time passes. */
  resolve(actor: number, action: string, target: number = NOBODY, random?: Random): FightEvent[] {
    return this.#play("resolve", { actor, name: action, target }, random);
  }

  /** Rolls what the ruleset's rewards pay for those of the right side that are beaten. */
  rewards(random?: Random): Record<string, number> {
    return this.#call("rewards", {}, random);
  }

  /** Whether later events list the dice behind them. It changes no outcome. */
  keepRolls(keep: boolean): void {
    this.#call("keepRolls", { rolls: keep });
  }

  /** JSON for restoreFight. It holds neither the ruleset nor the Random. */
  save(): string {
    return this.#call("save", {});
  }

  /** Gives back the fight's memory now rather than when it is collected. It cannot be used afterwards. */
  free(): void {
    this.#play("free", {});
  }

  #stands(): Standing {
    return (this.#standing ??= this.#call<Standing>("standing", {}));
  }

  #play(method: string, request: object, random?: Random): FightEvent[] {
    this.#standing = undefined;
    return this.#call(method, request, random);
  }

  #call<T>(method: string, request: object, random?: Random): T {
    return call(method, { ...request, handle: this.#handle }, random);
  }
}
