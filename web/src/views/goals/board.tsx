// The goals as they stand, with the charts of the one that is chosen.
import { useChoice } from "../../address.ts";
import type { Result } from "../../api.ts";
import { useComparison, type Comparison } from "../../job.ts";
import { following } from "../../ui/card.tsx";
import { BandChart, GoalList } from "./verdicts.tsx";

export const useCheck = () => useComparison("check", {}, { rough: { fights: 60, most_levels: 4, no_warnings: true } });

/** With chartsFirst, the first chart takes the half of a row that the card before it has left. */
export function GoalBoard({ answer, chartsFirst }: { answer: Comparison<Result<"check">>; chartsFirst?: boolean }) {
  const goals = answer.data?.goals ?? [];
  const curves = (goal?: (typeof goals)[number]) => goal?.bands.filter((band) => band.readings.length > 1) ?? [];
  const [name, setName] = useChoice(
    "goal",
    goals.map(({ name }) => name),
    (goals.find(({ ok }) => !ok) ?? goals.find((goal) => curves(goal).length > 0) ?? goals[0])?.name,
  );
  const saved = answer.saved?.goals.find((goal) => goal.name === name);
  const bands = curves(goals.find((goal) => goal.name === name));
  const list = <GoalList answer={answer} chosen={name} onChoose={setName} />;
  return (
    <>
      {!chartsFirst && list}
      {bands.map((band, i) => (
        <BandChart
          goal={name}
          band={band}
          saved={saved?.bands.find(({ measure }) => measure === band.measure)}
          wide={bands.length % 2 === (chartsFirst ? 0 : 1) && i === (chartsFirst ? 1 : 0)}
          progress={following(answer)}
        />
      ))}
      {chartsFirst && list}
    </>
  );
}
