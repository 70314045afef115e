import { useBench } from "../bench.ts";
import { Empty } from "../ui/card.tsx";
import { GoalBoard, useCheck } from "./goals/board.tsx";
import { Effects } from "./goals/effects.tsx";
import { Tuner } from "./goals/tuner.tsx";
import { Warnings } from "./goals/verdicts.tsx";

export function GoalsView() {
  const { ruleset, differs } = useBench();
  const answer = useCheck();
  return (
    <>
      {ruleset.goals.length === 0 ? (
        <Empty>
          This ruleset has no <code>goals</code>. A goal names a fight and a band, such as <code>win: 85%..95%</code>, and the
          tuner finds numbers that meet it.
        </Empty>
      ) : (
        <>
          <GoalBoard answer={answer} />
          <Tuner />
        </>
      )}
      {differs && <Effects after={answer} />}
      <Warnings warnings={answer.data?.warnings ?? []} />
    </>
  );
}
