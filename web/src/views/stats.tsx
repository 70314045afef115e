import { useBench } from "../bench.ts";
import { FightOptions, FightText, LevelSlider, OfMatchup, PlaySwitch } from "../matchup.tsx";
import { SoftCaps } from "./stats/caps.tsx";
import { Weights } from "./stats/weights.tsx";

export function StatsView() {
  const { ruleset, onlyProject } = useBench();
  return (
    <OfMatchup atLevel>
      <div class="toolbar">
        <FightText />
        <LevelSlider />
        <PlaySwitch />
        <FightOptions usual="shared" />
      </div>
      <Weights />
      {!onlyProject && ruleset.functions.some((f) => f.args.length > 0) && <SoftCaps />}
    </OfMatchup>
  );
}
