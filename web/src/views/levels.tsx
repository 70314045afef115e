import { update, useChoice, useKey } from "../address.ts";
import { useBench } from "../bench.ts";
import { castOf, levelsIn, levelsText } from "../cast.ts";
import { list } from "../format.ts";
import { useComparison, useJob } from "../job.ts";
import { FightOptions, FightText, OfMatchup, PlaySwitch, useMatchup } from "../matchup.tsx";
import { formatSides, labelOf, quote, type Member } from "../sides.ts";
import { Empty, together, untilShown, type Progress } from "../ui/card.tsx";
import { Select, Toggles } from "../ui/controls.tsx";
import { LevelMatrix, MeasureByLevel, StatCurves, statNames } from "./levels/charts.tsx";

const MOST_LEVELS = 40;
const MOST_MATRIX_LEVELS = 11;
/** Best play may take a search at every point. */
const MOST_BEST_LEVELS = 10;
const MOST_BEST_MATRIX_LEVELS = 3;
const MOST_CREATURES = 4;
const MOST_CHOICES = 24;

export function LevelsView() {
  const { request, levels: asTyped, complete, sides } = useMatchup();
  const { ruleset, onlyProject } = useBench(); // whose enemies have no levels
  const [most, mostInMatrix] =
    request.play === "best" ? [MOST_BEST_LEVELS, MOST_BEST_MATRIX_LEVELS] : [MOST_LEVELS, MOST_MATRIX_LEVELS];
  // Here the level is the axis, so a fixed one in the fight's text is dropped.
  const free = (side: Member[]) => side.map((member) => (/^[\d.]+$/.test(member.level) ? { ...member, level: "" } : member));
  const freed = { left: free(sides.left), stages: sides.stages.map(free) };
  const fight = formatSides(freed);
  const sweep = complete ? { ...request, fight, level: undefined } : undefined;
  const levels = fight === formatSides(sides) ? asTyped : castOf(ruleset, [freed.left, ...freed.stages].flat()).levels;

  const curve = useComparison("sweep", sweep && { ...sweep, levels: levelsText(levels, most), margin: 0.01 }, {
    rough: { fights: 200, levels: levelsText(levels, MOST_MATRIX_LEVELS) },
  });
  const bands = useJob("bands", sweep && { fight, play: request.play }, { after: untilShown(curve) }).data?.bands;
  const matrix = useJob(
    "sweep",
    sweep && !onlyProject ? { ...sweep, levels: levelsText(levels, mostInMatrix), matrix: true, margin: 0.02 } : undefined,
    {
      rough: { fights: 100 },
      after: curve,
    },
  );
  return (
    <>
      <div class="toolbar">
        <FightText />
        <PlaySwitch />
        <FightOptions />
      </div>
      {sweep ? (
        <OfMatchup>
          <MeasureByLevel measure="win" answer={curve} bands={bands} />
          <MeasureByLevel measure="rounds" answer={{ ...curve, error: undefined }} bands={bands} />
          {!onlyProject && <LevelMatrix answer={matrix} />}
        </OfMatchup>
      ) : (
        <Empty>
          Type a fight, such as <code>knight vs ogre</code>.
        </Empty>
      )}
      <Curves after={untilShown(curve)} />
    </>
  );
}

function Curves({ after }: { after: Progress }) {
  const { ruleset } = useBench();
  const fighting = useMatchup().cast.creatures;
  const names = ruleset.creatures.map(({ name }) => name);
  const [chosenText] = useKey("creatures", (fighting.length > 1 ? fighting : names).slice(0, MOST_CREATURES).join(","));
  const chosen = (list(chosenText) ?? []).filter((name) => names.includes(name)).slice(-MOST_CREATURES);

  const answers = [
    useTable(after, chosen[0]),
    useTable(after, chosen[1]),
    useTable(after, chosen[2]),
    useTable(after, chosen[3]),
  ];
  const tables = answers.flatMap((answer) => answer.data ?? []);
  const stats = statNames(tables);
  const [stat, setStat] = useChoice("stat", stats);
  const controls = (
    <>
      <Select label="Stat" choices={stats} value={stat} onChange={setStat} />
      <Toggles
        label="Creatures"
        choices={[...new Set([...names.slice(0, MOST_CHOICES), ...chosen])]}
        show={(name) => labelOf(name, ruleset.creatures)}
        value={chosen}
        onChange={(next) => update({ creatures: next.slice(-MOST_CREATURES).join(",") })}
      />
    </>
  );
  return (
    <StatCurves
      title="Stat curves"
      stat={stat}
      tables={tables}
      saved={answers.flatMap((answer) => answer.saved ?? [])}
      controls={controls}
      progress={together(...answers)}
    />
  );
}

function useTable(after: Progress, name?: string) {
  const span = useBench().ruleset.creatures.find((creature) => creature.name === name)?.levels;
  const levels = span && levelsText(levelsIn(span), MOST_LEVELS);
  return useComparison("table", name ? { creature: quote(name), levels } : undefined, { after });
}
