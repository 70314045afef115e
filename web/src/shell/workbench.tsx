import type { FunctionComponent } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { linkTo, useChoice } from "../address.ts";
import { BenchContext, useBenchOver, useDrafts, type Workspace } from "../bench.ts";
import { sentence } from "../format.ts";
import type { Drafts } from "../pending/drafts.ts";
import { Stalled } from "../ui/card.tsx";
import { Caption } from "../ui/chart.tsx";
import { ErrorNotice } from "../ui/controls.tsx";
import { AbilitiesView } from "../views/abilities.tsx";
import { FightView } from "../views/fight.tsx";
import { GoalsView } from "../views/goals.tsx";
import { LevelsView } from "../views/levels.tsx";
import { RulesView } from "../views/rules.tsx";
import { StatsView } from "../views/stats.tsx";
import { TablesView } from "../views/tables.tsx";
import { TacticsView } from "../views/tactics.tsx";
import { WorldView } from "../views/world.tsx";
import { Brand, ThemeButton } from "./brand.tsx";
import { Notices } from "./notices.tsx";
import { describeSetup } from "./params.ts";
import { SaveButton } from "./save.tsx";
import { Tuning } from "./tuning.tsx";

const views: Record<string, FunctionComponent> = {
  fight: FightView,
  levels: LevelsView,
  tactics: TacticsView,
  abilities: AbilitiesView,
  stats: StatsView,
  goals: GoalsView,
  world: WorldView,
  tables: TablesView,
  rules: RulesView,
};

export function Workbench() {
  const drafts = useDrafts();
  return drafts.workspace ? <Loaded drafts={drafts} workspace={drafts.workspace} /> : <ErrorNotice text={drafts.offline} />;
}

function Loaded({ drafts, workspace }: { drafts: Drafts; workspace: Workspace }) {
  const bench = useBenchOver(drafts, workspace);
  const { ruleset } = workspace;
  const lacking = [!workspace.bestiary && !ruleset.project && "world", workspace.tables.length === 0 && "tables"];
  const names = Object.keys(views).filter((name) => !lacking.includes(name));
  const [view] = useChoice("view", names);
  const View = views[view] ?? FightView;
  const main = useRef<HTMLElement>(null);
  useEffect(() => {
    document.title = `${sentence(view)} · ${ruleset.name} · Steelyard`;
    main.current?.scrollTo(0, 0);
  }, [view, ruleset.name]);
  const edited = workspace.files.some((file) => file.drafted) ? ["with unsaved edits"] : [];

  return (
    <BenchContext.Provider value={bench}>
      <div class="workbench">
        <header class="masthead">
          <Brand ruleset={ruleset.name} />
          <nav aria-label="Views">
            {names.map((name) => (
              <a key={name} href={linkTo({ view: name })} aria-current={name === view ? "page" : undefined}>
                {sentence(name)}
              </a>
            ))}
          </nav>
          <ThemeButton />
          <SaveButton />
          <button class="skip" onClick={() => main.current?.focus()}>
            Skip the sliders
          </button>
        </header>
        <Tuning />
        <main ref={main} tabIndex={-1}>
          <div class="notices">
            <Notices view={view} />
          </div>
          <div class="cards">
            <Stalled.Provider value={bench.stalled}>
              <Caption.Provider value={[ruleset.name, ...describeSetup(ruleset, bench.setup), ...edited]}>
                <View />
              </Caption.Provider>
            </Stalled.Provider>
          </div>
        </main>
      </div>
    </BenchContext.Provider>
  );
}
