// The audit of a game's project: every troop by the level at which the party beats it.
import * as Plot from "@observablehq/plot";
import type { ComponentChildren, FunctionComponent } from "preact";
import { useMemo } from "preact/hooks";
import { update, useChoice, useKey } from "../../address.ts";
import type { Schema } from "../../api.ts";
import { across, colour, numberTick, upward, wholeTick } from "../../charts/lines.ts";
import { chance, count, number, percent, words } from "../../format.ts";
import { Card, following, type Progress } from "../../ui/card.tsx";
import { Chart, type Drawing } from "../../ui/chart.tsx";
import { Meter, Select } from "../../ui/controls.tsx";
import { Figure } from "../../ui/figure.tsx";
import { LeftOut } from "../../ui/notes.tsx";
import { CSVButton, Table } from "../../ui/table.tsx";
import { clearingColumns, easiestFirst } from "./against.tsx";
import { FileProblems, FindingCounts, FindingItems } from "./findings.tsx";
import { openFindings, winLevel, type Against } from "./mobs.tsx";
import { scatter, type Spot } from "./spots.ts";

export type Troop = Schema<"AuditedTroop">;
type Project = Schema<"AuditedProject">;

export interface TroopProps {
  troop: Troop;
  against: Against;
  progress: Progress;
  children: ComponentChildren;
}

function PlainTroopCard({ troop, progress, children }: TroopProps) {
  return (
    <Card title={troop.name} progress={progress}>
      {children}
    </Card>
  );
}

interface Props {
  result: Schema<"AuditResult">;
  project: Project;
  against: Against;
  progress: Progress;
  /** The card for the chosen troop, where there is a server to work out more. */
  TroopCard?: FunctionComponent<TroopProps>;
}

/** The rewards that any troop pays, the largest first. */
function rewardsOf(troops: Troop[]): string[] {
  const paid = troops.flatMap(({ rewards }) => Object.entries(rewards).filter(([, amount]) => amount));
  return [...new Set(paid.sort(([, a], [, b]) => b - a).map(([name]) => name))];
}

export function Troops({ result, project, against, progress, TroopCard = PlainTroopCard }: Props) {
  const [map, setMap] = useChoice("map", ["", ...project.maps.map(({ id }) => id)]);
  const troops = useMemo(
    () => project.troops.filter(({ maps }) => !map || maps.includes(map)).sort(easiestFirst),
    [project, map],
  );
  const [id] = useKey("troop", "");
  const chosen = project.troops.find((troop) => troop.id === id) ?? troops[0];
  const shared = { troops, against, chosen, progress: following(progress), onChoose: ({ id }: Troop) => update({ troop: id }) };
  const levels = project.troops.flatMap(({ win_level }) => win_level ?? []);
  return (
    <>
      <Card wide title="Audit" note={`${project.maker}. ${against.side} is ${project.members.join(", ")}.`} progress={progress}>
        <dl class="figures">
          <Figure name="Troops" value={number(project.troops.length)} />
          <Figure name="Beaten" value={number(levels.length)}>
            in {percent(against.share, 0)} of fights
          </Figure>
          {levels.length > 0 && (
            <Figure name="From level" value={[...new Set([Math.min(...levels), Math.max(...levels)])].join(" to ")} />
          )}
          <FindingCounts counts={result.summary.findings} />
        </dl>
      </Card>
      <TroopChart {...shared} />
      {chosen && (
        <TroopCard troop={chosen} against={against} progress={following(progress)}>
          <Detail troop={chosen} against={against} />
        </TroopCard>
      )}
      <TroopTable {...shared} />
      {project.maps.length > 0 && (
        <Card wide title="Maps" note="Easiest first. Choose one to see only its troops." progress={following(progress)}>
          <Table
            rows={project.maps.toSorted(easiestFirst)}
            chosen={project.maps.find(({ id }) => id === map)}
            onChoose={({ id }) => setMap(id === map ? "" : id)}
            columns={[
              { title: "Map", cell: ({ name }) => name },
              { title: "Troops", numeric: true, cell: ({ troops }) => troops.length },
              ...clearingColumns(against),
            ]}
          />
        </Card>
      )}
      <FileProblems title="Findings in the database" problems={result.problems} progress={following(progress)} />
    </>
  );
}

interface ListProps {
  troops: Troop[];
  against: Against;
  chosen?: Troop;
  progress: Progress;
  onChoose: (troop: Troop) => void;
}

const LOOKS = [
  { label: "no finding", colour: colour(0), symbol: "circle" },
  { label: "with a finding", colour: colour(1), symbol: "triangle" },
];

function troopsByLevel(troops: Troop[], measure: string, chosen?: Troop): Drawing {
  const beaten = troops.flatMap((troop) => (troop.win_level === undefined ? [] : { ...troop, level: troop.win_level }));
  const y = ({ rewards, rounds }: Troop) => rewards[measure] ?? (measure === "rounds" ? rounds : 0);
  return {
    rows: beaten.map((troop) => ({ id: troop.id, name: troop.name, level: troop.level, [measure]: y(troop) })),
    legend: LOOKS,
    options: {
      x: { ...across("the party's level"), tickFormat: wholeTick, inset: 12 },
      y: { ...upward(measure), ticks: 5, tickFormat: numberTick, insetTop: 10 },
      ...scatter(
        beaten,
        beaten.find(({ id }) => id === chosen?.id),
        {
          y,
          grain: 0.01,
          size: 4,
          look: (troop) => LOOKS[Math.min(1, openFindings(troop).length)],
          describe: (troop) => `${measure} ${number(y(troop))}`,
          line: Plot.ruleY([0], { stroke: "var(--edge)" }),
        },
      ),
    },
  };
}

function TroopChart({ troops, against, chosen, progress, onChoose }: ListProps) {
  const measures = [...rewardsOf(troops), "rounds"];
  const [measure, setMeasure] = useChoice("by", measures);
  const drawing = useMemo(() => troopsByLevel(troops, measure, chosen), [troops, measure, chosen]);
  const unbeaten = troops.length - drawing.rows.length;
  return (
    <Chart
      title="Troops by level"
      note={`Each where ${against.side} first wins ${percent(against.share, 0)}.${unbeaten ? ` Not shown: ${count(unbeaten, "unbeaten troop")}.` : ""}`}
      controls={<Select label="Upward" choices={measures} value={measure} onChange={setMeasure} />}
      drawing={drawing}
      height={300}
      progress={progress}
      onPick={(spot: Spot<Troop>) => onChoose(spot.one)}
    />
  );
}

function Detail({ troop, against }: { troop: Troop; against: Against }) {
  const { win_level: level, win, win_margin, rounds, win_note } = troop;
  const wins = `${chance(win, win_margin)} of the time, in ${rounds.toFixed(1)} rounds`;
  const verdict =
    level === undefined
      ? `Even at level ${against.max_level}, ${against.side} wins only ${wins}.`
      : `At level ${level}, ${against.side} wins ${wins}.`;
  return (
    <div class="detail brief stack">
      {!win_note && <p>{verdict}</p>}
      <ul class="stack findings">
        <FindingItems findings={troop.findings} />
        {troop.allow_reason && <li>Allowed: {troop.allow_reason}</li>}
      </ul>
      <LeftOut omissions={troop.left_out} />
    </div>
  );
}

function TroopTable({ troops, against, chosen, progress, onChoose }: ListProps) {
  const hardest = Math.max(1, ...troops.map(({ win_level = 0 }) => win_level));
  const findings = (troop: Troop) => openFindings(troop).map(words).join(", ");
  const values = () =>
    troops.map((troop) => {
      const { id, name, win_level, win, rounds, rewards, win_note } = troop;
      return { id, name, ...(!win_note && { win_level, win, rounds, ...rewards }), findings: findings(troop) };
    });
  const ifFought = (title: string, cell: (troop: Troop) => ComponentChildren) => ({
    title,
    numeric: true,
    cell: (troop: Troop) => !troop.win_note && cell(troop),
  });
  return (
    <Card
      wide
      title="Troops"
      note={`${count(troops.length, "troop")}, easiest first.`}
      progress={progress}
      tools={<CSVButton title="Troops" rows={values} />}
    >
      <Table
        rows={troops}
        chosen={chosen}
        onChoose={onChoose}
        columns={[
          { title: "Troop", cell: ({ name }) => name },
          { title: "Id", cell: ({ id }) => <span class="faint">{id}</span> },
          ifFought("Level", ({ win_level }) => (
            <>
              {winLevel(against, win_level)}{" "}
              <Meter share={(win_level ?? hardest) / hardest} colour={colour(win_level === undefined ? 1 : 0)} />
            </>
          )),
          ifFought("Win", ({ win, win_margin }) => chance(win, win_margin)),
          ifFought("Rounds", ({ rounds }) => rounds.toFixed(1)),
          ...rewardsOf(troops).map((name) => ifFought(name, ({ rewards }) => number(rewards[name] ?? 0))),
          { title: "Findings", cell: findings },
        ]}
      />
    </Card>
  );
}
