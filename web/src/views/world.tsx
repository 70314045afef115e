import { linkTo, useAddress } from "../address.ts";
import { useBench } from "../bench.ts";
import { useJob } from "../job.ts";
import { quote } from "../sides.ts";
import { Audit } from "./world/audit.tsx";

export function WorldView() {
  const { workspace } = useBench();
  const { mob } = useAddress();
  const answer = useJob("audit", {});
  const chosen = answer.data?.creatures.find((creature) => creature.id === mob);
  const fight = chosen && `${chosen.standard} vs ${quote(chosen.id)}`;
  return (
    <Audit answer={answer} source={workspace.bestiary?.path ?? ""}>
      {fight && <a href={linkTo({ view: "fight", fight, ties: "random" })}>Fight it with the standard</a>}
    </Audit>
  );
}
