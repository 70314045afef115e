import { useChoice } from "../address.ts";
import { useBench } from "../bench.ts";
import { useComparison } from "../job.ts";
import { Empty } from "../ui/card.tsx";
import { Effects } from "./goals/effects.tsx";
import { Tuner } from "./goals/tuner.tsx";
import { BandChart, GoalList, Warnings } from "./goals/verdicts.tsx";

export function GoalsView() {
  const { ruleset, unsaved } = useBench();
  const answer = useComparison("check", {}, { rough: { fights: 100, most_levels: 6, no_warnings: true } });
  const goals = answer.data?.goals ?? [];
  const [name, setName] = useChoice(
    "goal",
    goals.map(({ name }) => name),
    (goals.find(({ ok }) => !ok) ?? goals[0])?.name,
  );
  const goal = goals.find((goal) => goal.name === name);
  const saved = answer.saved?.goals.find((goal) => goal.name === name);
  const bands = goal?.bands.filter((band) => band.readings.length > 1) ?? [];
  return (
    <>
      {ruleset.goals.length === 0 ? (
        <Empty>
          This ruleset has no <code>goals</code>. A goal names a fight and a band, such as <code>win: 85%..95%</code>, and the
          tuner finds numbers that meet it.
        </Empty>
      ) : (
        <>
          <GoalList answer={answer} chosen={name} onChoose={setName} />
          {bands.map((band, i) => (
            <BandChart
              goal={name}
              band={band}
              saved={saved?.bands.find(({ measure }) => measure === band.measure)}
              wide={bands.length % 2 === 1 && i === 0}
              progress={{ busy: answer.busy }}
            />
          ))}
          <Tuner />
        </>
      )}
      {unsaved && <Effects after={answer} />}
      <Warnings warnings={answer.data?.warnings ?? []} />
    </>
  );
}
