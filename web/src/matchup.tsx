// The fight that the Fight, Levels, Tactics and Stats views are all about.
import type { ComponentChildren } from "preact";
import { useContext } from "preact/hooks";
import { update, useAddress, useNumber } from "./address.ts";
import type { Schema } from "./api.ts";
import { useBench, type Ruleset } from "./bench.ts";
import { levelOffset, parseSides, sameName } from "./sides.ts";
import { Caption } from "./ui/chart.tsx";
import { Select, Slider, Switch, TextInput } from "./ui/controls.tsx";
import { Menu } from "./ui/menu.tsx";

export type Span = Schema<"LevelSpan">;

/** A range of at most about so many levels, as the server reads it. Both ends are always in it. */
export function levelsText({ low, high }: Span, most: number): string {
  const step = [1, 2, 3, 5, 10, 20, 50, 100].find((step) => (high - low) / step < most) ?? Math.ceil((high - low) / most);
  const levels = [low];
  for (let level = (Math.floor(low / step) + 1) * step; level < high; level += step) levels.push(level);
  return [...new Set([...levels, high])].join(",");
}

/** The levels that suit every creature in a fight. One at +2 runs out of them two sooner. */
function spanOf(ruleset: Ruleset, fight: string): Span {
  const { left, stages } = parseSides(fight);
  const spans = [left, ...stages].flat().flatMap(({ name, level }) => {
    const { low, high } = ruleset.creatures.find((c) => c.name === name)?.levels ?? ruleset.levels;
    const offset = levelOffset(level);
    return offset === undefined ? [] : { low: low - offset, high: high - offset };
  });
  const low = Math.max(ruleset.levels.low, ...spans.map((span) => span.low));
  return { low, high: Math.max(low, Math.min(ruleset.levels.high, ...spans.map((span) => span.high))) };
}

export function useMatchup() {
  const { ruleset } = useBench();
  const address = useAddress();
  const fight = address.fight ?? ruleset.fights[0]?.fight ?? "";
  const known = ruleset.fights.find((known) => known.fight === fight);
  // A goal whose creatures are above or below the level knows how far that can go.
  const span = known && fight.includes("@(") ? known.levels : spanOf(ruleset, fight);
  const middle = known?.levels ?? span;
  const [level] = useNumber("level", Math.floor((middle.low + middle.high) / 2));
  const sides = parseSides(fight);
  const isRun =
    sides.stages.length > 1 || sides.stages.flat().some(({ name }) => ruleset.runs.some((run) => sameName(run.name, name)));
  const ties = (["left", "random"] as const).find((ties) => ties === (address.ties ?? known?.ties));
  const play = (["random", "best"] as const).find((play) => play === (address.play ?? known?.play));
  const rest = (address.rest ?? known?.rest) || undefined;
  return {
    fight,
    sides,
    span,
    isRun,
    level: Math.min(span.high, Math.max(span.low, level)),
    complete: sides.stages.length > 0 && [sides.left, ...sides.stages].every((side) => side.length > 0),
    /** The part of a request that names the fight, without its level. */
    request: { fight, rest: isRun ? rest : undefined, ties, play },
  };
}

const TIES: Record<string, string> = { left: "the left side", random: "a coin toss" };

/** How the fight is fought. `usual` says who strikes first when nobody has chosen. */
export function FightOptions({ usual = "as the ruleset says" }: { usual?: string }) {
  const { ruleset } = useBench();
  const { request, isRun } = useMatchup();
  return (
    <>
      {isRun && (
        <Select
          label="Rest"
          choices={[...new Set(["", "full", ...ruleset.rests.map((rest) => rest.name)])]}
          show={(name) => name || "only the run's own"}
          value={request.rest ?? ""}
          onChange={(rest) => update({ rest })}
        />
      )}
      <Select
        label="First strike"
        hint="Who goes first between equal initiatives."
        choices={["", ...Object.keys(TIES)]}
        show={(ties) => TIES[ties] ?? usual}
        value={request.ties ?? ""}
        onChange={(ties) => update({ ties })}
      />
    </>
  );
}

const PLAYS = {
  random: "The left side takes any usable action, all equally likely.",
  list: "The left side follows its priority lists.",
  best: "The left side plays to win. It sees the whole state, the enemy's rolled stats included.",
};

export function PlaySwitch() {
  const { play = "list" } = useMatchup().request;
  return <Switch label="Play" choices={PLAYS} value={play} onChange={(play) => update({ play, step: undefined })} />;
}

/** Names the fight in the charts that are saved from within. */
export function OfMatchup({ atLevel, children }: { atLevel?: boolean; children: ComponentChildren }) {
  const { request, level } = useMatchup();
  const { fight, rest, ties, play } = request;
  const parts = [
    fight,
    atLevel && `level ${level}`,
    rest && `rest ${rest}`,
    ties && `first strike: ${TIES[ties]}`,
    play && `${play} play`,
  ];
  return <Caption.Provider value={[...parts.flatMap((part) => part || []), ...useContext(Caption)]}>{children}</Caption.Provider>;
}

export function FightText() {
  const { ruleset } = useBench();
  const { fight } = useMatchup();
  const items = ruleset.fights.flatMap(({ fight, goal }) => (goal ? { name: fight, doc: goal } : []));
  return (
    <span class="field grow">
      <span>Fight</span>
      <TextInput label="Fight" class="code grow" value={fight} onChange={(fight) => update({ fight })} />
      {items.length > 0 && (
        <Menu
          label="Take a fight from the goals"
          text="From a goal ▾"
          sections={[{ title: "Goals", items }]}
          onPick={(fight) => update({ fight, rest: undefined, ties: undefined, play: undefined })}
        />
      )}
    </span>
  );
}

export function LevelSlider() {
  const { level, span } = useMatchup();
  return (
    <Slider label="Level" value={level} min={span.low} max={span.high} onChange={(level) => update({ level: String(level) })} />
  );
}
