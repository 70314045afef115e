import { linkTo } from "../address.ts";
import { useBench } from "../bench.ts";
import { useJob } from "../job.ts";
import { quote } from "../sides.ts";
import { Audit } from "./world/audit.tsx";
import type { Mob } from "./world/mobs.tsx";

export function WorldView() {
  const { workspace } = useBench();
  const answer = useJob("audit", {});
  const fightLink = ({ standard, id, level }: Mob) =>
    linkTo({ view: "fight", fight: `${standard} vs ${quote(id)}`, level: String(level), ties: "random" });
  return <Audit answer={answer} source={workspace.bestiary?.path ?? ""} fightLink={fightLink} />;
}
