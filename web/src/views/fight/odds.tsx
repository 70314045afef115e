// What a solved fight looks like: the answer first, and then how it comes about.
import { useMemo } from "preact/hooks";
import type { Schema } from "../../api.ts";
import { amountBars, barsHeight, histogram } from "../../charts/bars.ts";
import { colour } from "../../charts/lines.ts";
import { chance, count, number, percent, points, signed, winChance } from "../../format.ts";
import type { Comparison } from "../../job.ts";
import { Card, type Progress } from "../../ui/card.tsx";
import { Chart } from "../../ui/chart.tsx";
import { Meter } from "../../ui/controls.tsx";
import { Figure } from "../../ui/figure.tsx";
import { LeftOut, playText, Problems } from "../../ui/notes.tsx";
import { Table } from "../../ui/table.tsx";

type Fight = Schema<"FightResult">;
type Stage = Schema<"Stage">;

export function certainty({ margin, fights = 0 }: Pick<Fight, "margin" | "fights">): string {
  return margin === undefined ? "Exact" : `± ${percent(margin, 2)} from ${count(fights, "sampled fight")}`;
}

const byFlight = (p = 0, how: string) => p > 1e-9 && `, with ${percent(p)} ${how}`;

export function Odds({ answer }: { answer: Comparison<Fight> }) {
  const { data: fight, saved } = answer;
  const isRun = (fight?.stages.length ?? 0) > 1;
  const last = fight?.stages.at(-1)?.left;
  const usual = fight?.rounds.percentiles;
  return (
    <Card
      wide
      title="Odds"
      note={
        fight &&
        `${fight.left.join(", ")} against ${fight.right.join(isRun ? ", then " : ", ")}. ${certainty(fight)}. ${playText(fight)}`
      }
      progress={answer}
    >
      {fight && (
        <>
          <dl class="figures">
            <Figure name={isRun ? "Clears the run" : "Wins"} value={winChance(fight)} lead>
              {saved && `${signed(fight.win - saved.win, points)} from ${winChance(saved)} saved`}
            </Figure>
            <Figure name="Rounds" value={fight.rounds.mean.toFixed(1)}>
              {saved
                ? `${saved.rounds.mean.toFixed(1)} saved`
                : usual && `mostly ${[...new Set([usual.p5, usual.p95])].join(" to ")}`}
            </Figure>
            {last?.hp_left && (
              <Figure name="Hit points left" value={number(last.hp_left.mean)}>
                after a win
              </Figure>
            )}
            {last && last.creatures.length > 1 && !isRun && (
              <Figure name="Someone falls" value={chance(last.casualty, fight.margin, 0)}>
                on the left
              </Figure>
            )}
            <Figure name="Strikes first" value={percent(fight.first_strike, 0)} />
            {fight.rewards.map((reward) => (
              <Figure name={reward.name} value={number(reward.per_victory)}>
                {reward.victories_to_level ? `${count(reward.victories_to_level, "win")} a level` : "for a win"}
              </Figure>
            ))}
          </dl>
          <div
            class="odds-bar"
            role="img"
            aria-label={`win ${percent(fight.win)}, draw ${percent(fight.draw)}, loss ${percent(fight.loss)}`}
          >
            <span style={{ flexGrow: fight.win, background: colour(0) }} />
            <span style={{ flexGrow: fight.draw, background: "var(--neutral)" }} />
            <span style={{ flexGrow: fight.loss, background: colour(1) }} />
            {saved && <i style={{ left: `${saved.win * 100}%` }} />}
          </div>
          <p class="odds-key faint">
            <span>
              win {chance(fight.win, fight.margin)}
              {byFlight(fight.flight?.win, "as the right side flees")}
            </span>
            {fight.draw > 1e-9 && (
              <span>
                draw {percent(fight.draw)}
                {fight.out_of_rounds > 1e-9 && `, as ${count(fight.max_rounds, "round")} pass`}
                {byFlight(fight.flight?.draw, "by flight")}
              </span>
            )}
            <span>
              loss {chance(fight.loss, fight.margin)}
              {byFlight(fight.flight?.loss, "as the left side flees")}
            </span>
          </p>
          <Problems problems={fight.why} />
          {fight.lists && (
            <details class="notes">
              <summary>The lists that it follows</summary>
              <pre class="yaml">{fight.lists.map(({ yaml }) => yaml).join("")}</pre>
            </details>
          )}
          <Problems problems={fight.warnings} />
          <LeftOut omissions={fight.left_out} />
        </>
      )}
    </Card>
  );
}

export function RunStages({ fight, progress }: { fight: Fight; progress?: Progress }) {
  const given = (stage: Stage, p: number) => (stage.reached > 0 ? percent(p / stage.reached) : "");
  return (
    <Card
      wide
      title="The run"
      note="Hit points, resources and lasting statuses carry over from fight to fight."
      progress={progress}
    >
      <Table
        rows={fight.stages}
        columns={[
          { title: "Fight", cell: (stage) => stage.name },
          {
            title: "Reached",
            numeric: true,
            cell: (stage) => (
              <>
                {percent(stage.reached)} <Meter share={stage.reached} colour={colour(0)} />
              </>
            ),
          },
          { title: "Won, if reached", numeric: true, cell: (stage) => given(stage, stage.win) },
          {
            title: "Runs that end here",
            numeric: true,
            cell: (stage) => (
              <>
                {percent(stage.loss + stage.draw)} <Meter share={stage.loss + stage.draw} colour={colour(1)} />
              </>
            ),
          },
          { title: "Rounds", numeric: true, cell: (stage) => stage.rounds?.mean.toFixed(1) },
          { title: "Hit points left", numeric: true, cell: (stage) => stage.left?.hp_left && number(stage.left.hp_left.mean) },
        ]}
      />
    </Card>
  );
}

export interface StageProps {
  stage: Stage;
  saved?: Stage;
  progress?: Progress;
}

export function Length({ stage, saved, progress }: StageProps) {
  const drawing = useMemo(() => histogram("rounds", stage.rounds?.outcomes ?? [], saved?.rounds?.outcomes), [stage, saved]);
  return (
    <Chart
      title="Length of the fight"
      note="The chance that it ends in each round."
      drawing={drawing}
      progress={progress}
      height={Math.min(360, Math.max(200, barsHeight(damageByAction(stage).size) + 26))}
    />
  );
}

/** Whether its damage and healing are what the creature itself receives. */
export const isBorne = ({ kind }: Schema<"ActionUse">) => ["status", "each_turn", "while_fallen"].includes(kind);

export function fighters(stage?: Stage) {
  return [stage?.left, stage?.right].flatMap((side, index) =>
    (side?.creatures ?? []).map((creature) => ({ ...creature, side: index })),
  );
}

/** Damage in an average fight, with copies of a creature taken together. A status counts for the side that did not bear it. */
function damageByAction(stage?: Stage) {
  const totals = new Map<string, { label: string; value: number; kind: number }>();
  for (const { stat_block, actions, present, side } of fighters(stage)) {
    for (const action of actions.filter(({ damage }) => damage > 0)) {
      const [label, kind] = isBorne(action) ? [action.name, 1 - side] : [`${stat_block.name} · ${action.name}`, side];
      const key = `${kind} ${label}`;
      totals.set(key, { label, kind, value: (totals.get(key)?.value ?? 0) + present * action.damage });
    }
  }
  return totals;
}

const SIDES = [
  { label: "by the left side", colour: colour(0) },
  { label: "by the right side", colour: colour(1) },
];

export function Damage({ stage, saved, progress }: StageProps) {
  const drawing = useMemo(() => {
    const before = damageByAction(saved);
    const amounts = [...damageByAction(stage)].map(([key, amount]) => ({ ...amount, saved: before.get(key)?.value }));
    return amountBars({
      name: "action",
      measure: "damage",
      kinds: SIDES,
      amounts: amounts.sort((a, b) => a.kind - b.kind || b.value - a.value),
    });
  }, [stage, saved]);
  return (
    <Chart
      title="Damage by action"
      note="In an average fight, overkill included."
      drawing={drawing}
      progress={progress}
      height={barsHeight(drawing.rows.length)}
    />
  );
}
