// One fight under each way to play.
import { linkTo } from "../../address.ts";
import type { Result, Schema } from "../../api.ts";
import { colour } from "../../charts/lines.ts";
import { winChance } from "../../format.ts";
import type { Comparison } from "../../job.ts";
import { Card } from "../../ui/card.tsx";
import { Meter } from "../../ui/controls.tsx";
import { Figure } from "../../ui/figure.tsx";
import { LeftOut, playText, Remarks } from "../../ui/notes.tsx";
import { certainty } from "../fight/odds.tsx";

const PLAYS = [
  ["random", "At random"],
  ["list", "By the lists"],
  ["best", "At best"],
] as const;

const SLIGHT = 0.005;
const inPoints = (share: number) => `${(100 * share).toFixed(1)} points`;

function verdictOf({ skill, list, best }: Schema<"TacticsFight">): string {
  const unused = best.win - list.win;
  if (skill < SLIGHT && unused < SLIGHT)
    return best.at_least ? "No play was found that makes much difference." : "Skill makes next to no difference.";
  const lists =
    unused >= SLIGHT
      ? `leave ${inPoints(unused)} to a player who tries`
      : `have ${best.at_least ? "all that was found" : "all of it"}`;
  return `Skill is worth ${best.at_least ? "at least " : ""}${inPoints(skill)}, and the lists ${lists}.`;
}

export function Skill({ answer }: { answer: Comparison<Result<"tactics">> }) {
  const [fight, saved] = [answer.data?.fights[0], answer.saved?.fights[0]];
  const note = fight
    ? `${fight.left.join(", ")} against ${fight.right.join(", ")}.`
    : answer.busy && "Looking for the best play…";
  return (
    <Card wide title="Skill" note={note} progress={answer}>
      {fight && (
        <>
          <p class="verdict">{verdictOf(fight)}</p>
          <div class="plays">
            {PLAYS.map(([play, name]) => (
              <div class="stack">
                <dl class="figures">
                  <Figure name={name} value={winChance(fight[play])} lead>
                    {saved && `${winChance(saved[play])} saved`}
                  </Figure>
                </dl>
                <Meter share={fight[play].win} colour={colour(0)} />
                <p class="faint hint">
                  {certainty(fight[play])}. {fight[play].rounds.mean.toFixed(1)} rounds.{" "}
                  <a href={linkTo({ view: "fight", play, step: undefined })} aria-label={`See ${play} play`}>
                    See the fight
                  </a>
                </p>
              </div>
            ))}
          </div>
          <Remarks lines={[playText(fight.best).replace("The left", "At best, the left")]} />
          <LeftOut omissions={answer.data?.left_out} />
        </>
      )}
    </Card>
  );
}
