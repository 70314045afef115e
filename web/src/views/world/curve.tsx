// How one troop's fight goes as the party grows.
import { useMemo } from "preact/hooks";
import { linkTo } from "../../address.ts";
import { levelsIn, levelsText } from "../../cast.ts";
import { useComparison } from "../../job.ts";
import { together } from "../../ui/card.tsx";
import { Chart } from "../../ui/chart.tsx";
import { byLevel } from "../levels/charts.tsx";
import type { TroopProps } from "./troops.tsx";

const MOST_LEVELS = 30;

export function TroopCurve({ troop, against, progress, children }: TroopProps) {
  const { side, min_level: low = 1, max_level: top = low } = against;
  const fight = `${side} vs ${troop.id}`;
  const level = troop.win_level ?? top;
  const levels = levelsText(levelsIn({ low, high: Math.min(top, Math.ceil(1.25 * level) + 4) }), MOST_LEVELS);
  const answer = useComparison("sweep", { fight, levels, margin: 0.02 }, { rough: { fights: 100 }, after: progress });
  const { data, saved } = answer;
  const drawing = useMemo(() => data && byLevel("win", data, saved), [data, saved]);
  return (
    <Chart
      title={troop.name}
      note={`The chance that ${side} wins, by level.`}
      tools={<a href={linkTo({ view: "fight", fight, level: String(level), ties: "", play: "list" })}>Fight it</a>}
      drawing={drawing}
      height={180}
      progress={together(answer, progress)}
    >
      {children}
    </Chart>
  );
}
