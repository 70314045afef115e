import type { FunctionComponent } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { linkTo, useChoice } from "../address.ts";
import { BenchContext, useSetup, useWorkspace, type Bench, type Workspace } from "../bench.ts";
import { sentence } from "../format.ts";
import { ErrorNotice } from "../ui/controls.tsx";
import { AbilitiesView } from "../views/abilities.tsx";
import { FightView } from "../views/fight.tsx";
import { GoalsView } from "../views/goals.tsx";
import { LevelsView } from "../views/levels.tsx";
import { RulesView } from "../views/rules.tsx";
import { StatsView } from "../views/stats.tsx";
import { WorldView } from "../views/world.tsx";
import { Brand, ThemeButton } from "./brand.tsx";
import { SaveButton } from "./save.tsx";
import { Tuning } from "./tuning.tsx";

const views: Record<string, FunctionComponent> = {
  fight: FightView,
  levels: LevelsView,
  abilities: AbilitiesView,
  stats: StatsView,
  goals: GoalsView,
  world: WorldView,
  rules: RulesView,
};

export function Workbench() {
  const { workspace, ...rest } = useWorkspace();
  return workspace ? <Loaded workspace={workspace} {...rest} /> : <ErrorNotice text={rest.offline} />;
}

function Loaded({ workspace, offline, adopt }: { workspace: Workspace; offline?: string; adopt: Bench["adopt"] }) {
  const { ruleset } = workspace;
  const setup = useSetup(workspace);
  const unsaved = Object.keys(setup.set).length > 0 || workspace.files.some((file) => file.drafted);
  const names = Object.keys(views).filter((name) => name !== "world" || workspace.bestiary);
  const [view] = useChoice("view", names);
  const View = views[view] ?? FightView;
  const main = useRef<HTMLElement>(null);
  useEffect(() => {
    document.title = `${sentence(view)} · ${ruleset.name} · Steelyard`;
    main.current?.scrollTo(0, 0);
  }, [view, ruleset.name]);

  return (
    <BenchContext.Provider value={{ workspace, ruleset, setup, unsaved, adopt }}>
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
          <div class="cards">
            <ErrorNotice text={offline} />
            {view !== "rules" && (
              <ErrorNotice text={workspace.failure?.message}>
                <p>
                  <strong>The ruleset has an error,</strong> so these charts are of its last good version.{" "}
                  <a href={linkTo({ view: "rules" })}>Open the editor</a>
                </p>
              </ErrorNotice>
            )}
            <ErrorNotice text={workspace.bestiary?.failure?.message}>
              <p>
                <strong>The bestiary cannot be read now,</strong> so its last good version is in use.
              </p>
            </ErrorNotice>
            <View />
          </div>
        </main>
      </div>
    </BenchContext.Provider>
  );
}
