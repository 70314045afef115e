import { useBench } from "../bench.ts";
import { FightText, LevelSlider } from "../matchup.tsx";
import { SoftCaps } from "./stats/caps.tsx";
import { Weights } from "./stats/weights.tsx";

export function StatsView() {
  const { ruleset } = useBench();
  return (
    <>
      <div class="toolbar">
        <FightText />
        <LevelSlider />
      </div>
      <Weights />
      {ruleset.functions.some((f) => f.args.length > 0) && <SoftCaps />}
    </>
  );
}
