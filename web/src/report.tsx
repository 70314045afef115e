// A report: the workbench's charts over results that were worked out beforehand.
import { useContext } from "preact/hooks";
import type { Schema } from "./api.ts";
import { valuesUnder } from "./pending/sliders.ts";
import { Brand, ThemeButton } from "./shell/brand.tsx";
import { describeSetup, formatParam } from "./shell/params.ts";
import { Card } from "./ui/card.tsx";
import { Caption } from "./ui/chart.tsx";
import { ErrorNotice } from "./ui/controls.tsx";
import { Table } from "./ui/table.tsx";
import { LadderChart } from "./views/abilities.tsx";
import { Damage, Length, Odds, RunStages } from "./views/fight/odds.tsx";
import { BandChart, GoalList, Warnings } from "./views/goals/verdicts.tsx";
import { LevelMatrix, MeasureByLevel, StatCurves, statNames } from "./views/levels/charts.tsx";
import { Audit } from "./views/world/audit.tsx";

type Data = Schema<"ReportResult">;

const MOST_STATS = 6;

export function Report({ data }: { data: Data }) {
  const { ruleset, modes, params } = data;
  const own = valuesUnder(ruleset, modes);
  const set = Object.fromEntries(Object.entries(params).filter(([name, value]) => value !== own[name]));
  const setup = describeSetup(ruleset, { modes, set });
  return (
    <Caption.Provider value={[ruleset.name, ...setup]}>
      <div class="report">
        <header class="masthead">
          <Brand ruleset={ruleset.name} />
          <ThemeButton />
        </header>
        <main>
          <div class="cards">
            <p class="notice" aria-label="Made under">
              Made with the ruleset <strong>{ruleset.name}</strong>
              {setup.length > 0 ? (
                <>
                  , under <strong>{setup.join(", ")}</strong>.
                </>
              ) : (
                ", with no mode and its own params."
              )}
            </p>
            {data.audit ? <Audit answer={{ data: data.audit }} source={data.bestiary ?? ""} /> : <RulesetReport data={data} />}
            {ruleset.params.length > 0 && (
              <Card wide title="Params" note="The values that this report was made with.">
                <Table
                  rows={ruleset.params}
                  columns={[
                    { title: "Param", cell: ({ name }) => name },
                    { title: "Value", numeric: true, cell: (param) => formatParam(param, params[param.name] ?? param.value) },
                    { title: "Meaning", cell: ({ doc }) => <span class="faint">{doc}</span> },
                  ]}
                />
              </Card>
            )}
          </div>
        </main>
      </div>
    </Caption.Provider>
  );
}

function RulesetReport({ data: { ruleset, check, fights, tables, abilities, problems } }: { data: Data }) {
  const charted = new Set(
    fights.flatMap(({ levels, bands }) => (levels ? bands.map(({ goal, measure }) => `${goal} ${measure}`) : [])),
  );
  const isCharted = (goal: string, measure: string) => ["win", "rounds"].includes(measure) && charted.has(`${goal} ${measure}`);
  return (
    <>
      <h1>
        {ruleset.name} <small class="faint">{ruleset.doc}</small>
      </h1>
      <ErrorNotice text={problems.map(({ message }) => message).join("\n")}>
        <p>Some parts are left out:</p>
      </ErrorNotice>
      {check && check.goals.length > 0 && <GoalList answer={{ data: check }} />}
      {check?.goals.flatMap(({ name, bands }) =>
        bands
          .filter(({ readings, measure }) => readings.length > 1 && !isCharted(name, measure))
          .map((band) => <BandChart goal={name} band={band} />),
      )}
      <Warnings warnings={check?.warnings ?? []} />
      {fights.map((fight) => (
        <FightReport {...fight} />
      ))}
      {tables.length > 0 && <h1>Creatures</h1>}
      {statNames(tables)
        .slice(0, MOST_STATS)
        .map((stat) => (
          <StatCurves title={`${stat} by level`} stat={stat} tables={tables} />
        ))}
      {abilities.length > 0 && <h1>Abilities</h1>}
      {abilities.map((scale) => (
        <LadderChart ability={scale.ability} answer={{ data: scale }} />
      ))}
    </>
  );
}

function FightReport({ fight, levels, matrix, bands }: Schema<"ReportedFight">) {
  const [stage] = fight.stages;
  return (
    <Caption.Provider value={[fight.fight, ...useContext(Caption)]}>
      <h1>{fight.fight}</h1>
      <Odds answer={{ data: fight }} />
      {fight.stages.length > 1 ? (
        <RunStages fight={fight} />
      ) : (
        stage && (
          <>
            <Length stage={stage} />
            <Damage stage={stage} />
          </>
        )
      )}
      {levels && <MeasureByLevel measure="win" answer={{ data: levels }} bands={bands} />}
      {levels && <MeasureByLevel measure="rounds" answer={{ data: levels }} bands={bands} />}
      {matrix && <LevelMatrix wide answer={{ data: matrix }} />}
    </Caption.Provider>
  );
}
