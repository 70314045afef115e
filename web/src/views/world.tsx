import { useContext } from "preact/hooks";
import { linkTo, useKey } from "../address.ts";
import { useBench } from "../bench.ts";
import { parseNumber } from "../format.ts";
import { useComparison, useJob } from "../job.ts";
import { levelsText } from "../matchup.tsx";
import { quote } from "../sides.ts";
import { Caption } from "../ui/chart.tsx";
import { TextInput } from "../ui/controls.tsx";
import { Menu } from "../ui/menu.tsx";
import { MeasureByLevel } from "./levels/charts.tsx";
import { Audit } from "./world/audit.tsx";
import type { Against, Mob } from "./world/mobs.tsx";
import type { Troop } from "./world/troops.tsx";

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
      <Audit
        answer={answer}
        source={workspace.bestiary?.path ?? ruleset.name}
        fightLink={fightLink}
        aboutTroop={(troop, against) => <TroopCurve troop={troop} against={against} />}
      />
    </>
  );
}

const MOST_LEVELS = 30;

/** How one troop's fight goes as the party grows, up to a little past the level that beats it. */
function TroopCurve({ troop, against: { side, min_level: low = 1, max_level: top = low } }: { troop: Troop; against: Against }) {
  const fight = `${side} vs ${troop.id}`;
  const level = troop.win_level ?? top;
  const levels = levelsText({ low, high: Math.min(top, Math.ceil(1.25 * level) + 4) }, MOST_LEVELS);
  const answer = useComparison("sweep", { fight, levels, margin: 0.02 }, { rough: { fights: 100 } });
  const link = linkTo({ view: "fight", fight, level: String(level), ties: "", play: "list" });
  return (
    <Caption.Provider value={[`${side} vs ${troop.name}`, ...useContext(Caption)]}>
      <h2 class="toolbar">
        {side} against {troop.name} <a href={link}>Fight it</a>
      </h2>
      <MeasureByLevel measure="win" answer={answer} />
      <MeasureByLevel measure="rounds" answer={{ ...answer, error: undefined }} />
    </Caption.Provider>
  );
}
