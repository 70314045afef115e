import { useChoice } from "../address.ts";
import { useComparison } from "../job.ts";
import { OfMatchup, useMatchup } from "../matchup.tsx";
import { Empty, following, untilShown } from "../ui/card.tsx";
import { Select } from "../ui/controls.tsx";
import { Builder } from "./fight/builder.tsx";
import { Creatures } from "./fight/creatures.tsx";
import { Damage, Length, Odds, RunStages } from "./fight/odds.tsx";
import { Replay } from "./fight/replay.tsx";

export function FightView() {
  const { request: sides, complete } = useMatchup();
  const request = complete ? sides : undefined;
  const answer = useComparison("fight", request, { rough: { fights: 1000 } });
  const stages = answer.data?.stages ?? [];
  const numbers = stages.map((_, i) => String(i + 1));
  const [number, setNumber] = useChoice("stage", numbers, numbers.at(-1));
  const stage = stages[Number(number) - 1];
  const progress = following(answer);
  const shown = stage && { stage, saved: answer.saved?.stages[Number(number) - 1], progress };
  return (
    <OfMatchup atLevel>
      <Builder />
      {request ? <Odds answer={answer} /> : <Empty>Add someone to each side.</Empty>}
      {answer.data && stages.length > 1 && (
        <>
          <RunStages fight={answer.data} progress={progress} />
          <div class="toolbar">
            <Select
              label="In detail"
              choices={numbers}
              show={(n) => `${n}. ${stages[Number(n) - 1]?.name}`}
              value={number}
              onChange={setNumber}
            />
          </div>
        </>
      )}
      {shown && (
        <>
          <Length {...shown} />
          <Damage {...shown} />
          <Creatures {...shown} margin={answer.data?.margin} />
        </>
      )}
      {request && shown && <Replay request={request} after={request.play === "best" ? answer : untilShown(answer)} />}
    </OfMatchup>
  );
}
