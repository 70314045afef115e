// The fight that the Fight, Levels, Tactics and Stats views are all about.
import type { ComponentChildren } from "preact";
import { useContext, useMemo } from "preact/hooks";
import { update, useAddress, useNumber } from "./address.ts";
import { useBench } from "./bench.ts";
import { castOf, levelsIn, middle, nearest } from "./cast.ts";
import { parseSides, sameName } from "./sides.ts";
import { Caption } from "./ui/chart.tsx";
import { Select, Slider, Switch, TextInput, Toggle } from "./ui/controls.tsx";
import { Menu } from "./ui/menu.tsx";

const OWN = "own";

export function useMatchup() {
  const { ruleset } = useBench();
  const address = useAddress();
  const fight = address.fight ?? ruleset.fights[0]?.fight ?? "";
  const known = ruleset.fights.find((known) => known.fight === fight);
  const sides = useMemo(() => parseSides(fight), [fight]);
  const cast = useMemo(() => castOf(ruleset, [sides.left, ...sides.stages].flat()), [ruleset, sides]);
  // A goal whose creatures are above or below the level knows how far that can go.
  const levels = known && fight.includes("@(") ? levelsIn(known.levels) : cast.levels;
  // Editing the first fight does not move its level.
  const [wanted] = useNumber("level", middle(levelsIn((known ?? ruleset.fights[0] ?? ruleset).levels)));
  const level = nearest(levels, wanted);
  const wantsOwn = address.level === undefined ? !known || known.has_level : address.level === OWN;
  const isRun =
    sides.stages.length > 1 || sides.stages.flat().some(({ name }) => ruleset.runs.some((run) => sameName(run.name, name)));
  const ties = (["left", "random"] as const).find((ties) => ties === (address.ties ?? known?.ties));
  const play = (["random", "best"] as const).find((play) => play === (address.play ?? known?.play));
  const rest = (address.rest ?? known?.rest) || undefined;
  return {
    fight,
    sides,
    cast,
    levels,
    isRun,
    /** Where the level's slider stands. */
    level,
    complete: sides.stages.length > 0 && [sides.left, ...sides.stages].every((side) => side.length > 0),
    /** The part of a request that names the fight. It has no level while everyone is at their own. */
    request: {
      fight,
      level: cast.hasLevel && (wantsOwn || !cast.followsLevel) ? undefined : level,
      rest: isRun ? rest : undefined,
      ties,
      play,
    },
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
  const { fight, level, rest, ties, play } = useMatchup().request;
  const parts = [
    fight,
    atLevel && level !== undefined && `level ${level}`,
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
          onPick={(fight) => update({ fight, level: undefined, rest: undefined, ties: undefined, play: undefined })}
        />
      )}
    </span>
  );
}

/** `always` is for a view that has a level whatever the fight is. */
export function LevelSlider({ always }: { always?: boolean }) {
  const { level, levels, cast, request } = useMatchup();
  const isOwn = !always && request.level === undefined;
  if (!always && !cast.followsLevel) return null;
  return (
    <>
      <Slider
        label="Level"
        value={levels.indexOf(level)}
        min={0}
        max={levels.length - 1}
        text={isOwn ? "–" : String(level)}
        onChange={(i) => update({ level: String(levels[i]) })}
      />
      {!always && cast.hasLevel && (
        <Toggle
          label="own levels"
          hint="Everyone is at the level that the ruleset gives them, as in a command without --level."
          value={isOwn}
          onChange={(on) => update({ level: on ? OWN : String(level) })}
        />
      )}
    </>
  );
}
