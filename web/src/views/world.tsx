import { linkTo, useKey } from "../address.ts";
import { useBench } from "../bench.ts";
import { parseNumber } from "../format.ts";
import { useJob } from "../job.ts";
import { quote } from "../sides.ts";
import { TextInput } from "../ui/controls.tsx";
import { Menu } from "../ui/menu.tsx";
import { Audit } from "./world/audit.tsx";
import { TroopCurve } from "./world/curve.tsx";
import type { Mob } from "./world/mobs.tsx";

/** Reads 90% as people type it, or 0.9, or 90. */
function parseShare(text: string): number | undefined {
  const value = parseNumber(text) ?? 0;
  const share = value > 1 && !text.includes("%") ? value / 100 : value;
  return share > 0 && share <= 1 ? share : undefined;
}

export function WorldView() {
  const { workspace, ruleset } = useBench();
  const [typed, setAgainst] = useKey("against", "");
  const party = workspace.bestiary ? undefined : ruleset.project?.party;
  const [share, setShare] = useKey("share", party ? "90%" : "50%");
  const against = typed.trim() || (party ?? "");
  const answer = useJob("audit", against ? { against, share: parseShare(share) } : {});
  const fightLink = ({ standard, id, level }: Mob) =>
    linkTo({
      view: "fight",
      fight: `${against || standard} vs ${quote(id)}`,
      level: String(level),
      ties: against ? "" : "random",
      play: "list",
    });
  const sides = [
    { title: "Groups", items: ruleset.groups },
    { title: "Creatures", items: ruleset.creatures },
  ];
  return (
    <>
      <div class="toolbar">
        <span class="field grow">
          <span>Against</span>
          <TextInput
            label="Against"
            class="code grow"
            placeholder={party ?? "A side, such as warrior@10. Without @ it takes each creature's level."}
            value={typed}
            onChange={setAgainst}
          />
          <Menu
            label="Add to the side"
            text="+ add"
            sections={sides}
            onPick={(name) => setAgainst(`${typed} ${quote(name)}`.trim())}
          />
        </span>
        {against && (
          <label class="field">
            <span>Beaten at</span>
            <TextInput
              label="Share of fights to win"
              class="short"
              value={share}
              accepts={(text) => Boolean(parseShare(text))}
              onChange={setShare}
            />
          </label>
        )}
      </div>
      <Audit answer={answer} source={workspace.bestiary?.path ?? ruleset.name} fightLink={fightLink} TroopCard={TroopCurve} />
    </>
  );
}
