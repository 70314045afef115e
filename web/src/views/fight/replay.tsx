// One of the sampled fights, chosen by its number or its rank.
import { update, useKey } from "../../address.ts";
import type { Request, Schema } from "../../api.ts";
import { count } from "../../format.ts";
import { useJob } from "../../job.ts";
import { Card, type Progress } from "../../ui/card.tsx";
import { ErrorNotice, TextInput, Toggle } from "../../ui/controls.tsx";
import { Player } from "./player.tsx";

const OUTCOMES = {
  win: "a win",
  loss: "a loss",
  both_out: "a draw with both sides out",
  out_of_rounds: "a draw on time",
  failed: "an error",
};

function summary({ number, seed, outcome, rounds, stages, events, rank, among }: Schema<"ReplayResult">): string {
  const last = events.at(-1)?.stage ?? 1;
  const where = stages.length > 1 && outcome !== "win" ? `, at ${stages[last - 1]} (fight ${last} of ${stages.length})` : "";
  const ranked = rank ? ` It is the ${rank} of ${count(among ?? 0, "sample")}.` : "";
  return `${stages.length > 1 ? "Run" : "Fight"} ${number} of seed ${seed}: ${OUTCOMES[outcome]} in ${count(rounds, "round")}${where}.${ranked}`;
}

export function Replay({ request, after }: { request: Omit<Request<"replay">, "replay">; after?: Progress }) {
  const [replay] = useKey("replay", "1");
  const answer = useJob("replay", { ...request, replay }, { after });
  const { data } = answer;
  const choose = (replay: string) => update({ replay, step: undefined });
  return (
    <Card wide title="Replay" note={data && summary(data)} progress={answer}>
      <Player events={data?.events} decisions={data?.decisions} stages={data?.stages} level={request.level}>
        <div class="row end">
          {["worst", "median", "best"].map((rank) => (
            <Toggle
              label={rank}
              hint="Of all the fights that sampling counts"
              value={replay === rank}
              onChange={() => choose(rank)}
            />
          ))}
          <TextInput label="Number of the fight" class="short" value={String(data?.number ?? "")} onChange={choose} />
          <button onClick={() => choose(String((data?.number ?? 0) + 1))}>Another</button>
        </div>
      </Player>
      <ErrorNotice text={data?.errors?.map((problem) => problem.message).join("\n")} />
    </Card>
  );
}
