// The plain data that goes in and out. Field names are those of the Go package's JSON.

/** A choice of params: modes, applied from first to last, and then single values. */
export interface Setup {
  modes?: readonly string[];
  set?: Readonly<Record<string, number>>;
}

/** A creature as the game's own data has it. The ruleset's bestiary section says what the fields mean. */
export interface CreatureRecord {
  name: string;
  /** Numbers, dice or words, as in a bestiary's cells: 12, "3d8+20", "undead". */
  fields: Readonly<Record<string, string | number | boolean>>;
  /** What may follow a creature's name: "@12+elite:hp=300". */
  variant?: string;
}

export interface Status {
  name: string;
  stacks: number;
  /** How many more it starts with; -1 if it does not run out. */
  turns: number;
  /** The damage that it can still soak up. */
  absorb: number;
}

/** An action that a creature can use now. */
export interface Choice {
  action: string;
  targets: number[];
  /** It takes all of the targets, rather than one. */
  all: boolean;
}

export interface BestOptions {
  /** The budget, in actions that may be tried out. The default is a million. */
  steps?: number;
  seed?: number;
}

/** A choice for the current creature, ready for act, or for wait if its action is "". */
export interface Advice {
  action: string;
  /** NOBODY if the action takes all its targets, or is to aim by itself. */
  target: number;
  /** The chance that the creature's side then wins: under best play if exact, and otherwise an estimate by the lists. */
  win: number;
  exact: boolean;
}

/** Where a creature is in a fight. */
export interface Place {
  /** It is of the left side. */
  left: boolean;
  /** One who is absent is in reserve, or has not been summoned. */
  presence: "standing" | "fallen" | "gone" | "absent";
  /** The creature that it has become, if any. */
  form?: string;
}

/** How a fight stands for the left side. It has failed if a formula has. */
export type Outcome = "ongoing" | "win" | "loss" | "draw" | "failed";

/** Later releases may add kinds, so pass over any that you do not know. */
export type EventKind =
  | "entered"
  | "initiative"
  | "changed"
  | "skipped"
  | "passed"
  | "waited"
  | "used"
  | "wasted"
  | "paid"
  | "hit"
  | "healed"
  | "applied"
  | "ended"
  | "fell"
  | "declared"
  | "revived"
  | "left"
  | "became"
  | "pushed"
  | "cancelled"
  | "lessened"
  | "redirected"
  | "reduced"
  | "rolled";

/** One thing that happened. docs/embedding.md says which fields count for each kind. */
export interface FightEvent {
  kind: EventKind;
  round: number;
  /** On a timeline. */
  tick?: number;
  /** A creature's index in the fight. */
  actor: number;
  /** Likewise, or NOBODY. */
  target: number;
  /** The action or status at work. */
  cause?: string;
  cause_kind?: "action" | "reaction" | "hook" | "status" | "each_turn" | "while_fallen";
  /** The ability that was chosen, if a ladder then picked the cause. */
  named?: string;
  /** A status or a resource. */
  name?: string;
  reason?: "condition" | "cost" | "cooldown" | "not_picked";
  amount: number;
  left: number;
  absorbed?: number;
  /** Only after keepRolls(true). */
  rolls?: Roll[];
}

/** One piece of chance as it fell or, without a formula, the value that a let came to. */
export interface Roll {
  name?: string;
  formula?: string;
  chance?: number;
  dice?: number[];
  value: number;
  /** The name of the value, if it is one of a kind. */
  symbol?: string;
  /** The let's value is a yes or a no. */
  truth?: boolean;
}

export interface ScaleOptions {
  level: number;
  /** In place of the ability's own. */
  modifier?: number;
}

/** One thing that an ability can become on its ladder. */
export interface Swap {
  ability: string;
  class: string;
  tier: number;
  p: number;
}

export interface OddsOptions {
  method?: "auto" | "exact" | "sampled";
  seed?: number;
  /** How many to sample, in place of a margin. */
  fights?: number;
  margin?: number;
  /** How the left side chooses. Best play sees the whole state. */
  play?: "list" | "random" | "best";
}

/** How a fight goes for the left side. */
export interface Odds {
  method: "exact" | "sampled";
  win: number;
  loss: number;
  draw: number;
  mean_rounds: number;
  /** Exact: the probability left over. */
  unresolved: number;
  /** Sampled: half the 95% interval on win. */
  margin: number;
  /** Sampled: how many. */
  fights: number;
  /** Under best play: it is the best that a search found, and better play may win more. */
  at_least?: boolean;
}

/** One fault. Line and column count from 1, and are 0 if it has no place. */
export interface Problem {
  file: string;
  line: number;
  column: number;
  message: string;
}
