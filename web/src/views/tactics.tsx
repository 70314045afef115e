import { useComparison } from "../job.ts";
import { FightOptions, FightText, LevelSlider, useMatchup } from "../matchup.tsx";
import { Empty, following } from "../ui/card.tsx";
import { FindingReplay, Findings } from "./tactics/findings.tsx";
import { Skill } from "./tactics/skill.tsx";
import { Suggested } from "./tactics/suggested.tsx";

export function TacticsView() {
  const { request, complete } = useMatchup();
  const answer = useComparison("tactics", complete ? { ...request, play: undefined } : undefined);
  const fight = answer.data?.fights[0];
  return (
    <>
      <div class="toolbar">
        <FightText />
        <LevelSlider />
        <FightOptions />
      </div>
      {complete ? (
        <Skill answer={answer} />
      ) : (
        <Empty>
          Type a fight, such as <code>knight vs ogre</code>.
        </Empty>
      )}
      {fight && (
        <>
          <Findings fight={fight} progress={following(answer)} />
          <Suggested suggestion={fight.suggested} progress={following(answer)} />
          <FindingReplay fight={fight} progress={following(answer)} />
        </>
      )}
    </>
  );
}
