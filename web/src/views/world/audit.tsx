// An audit, as both the World view and a report show it.
import * as Plot from "@observablehq/plot";
import type { FunctionComponent } from "preact";
import { useMemo } from "preact/hooks";
import { update, useChoice, useKey } from "../../address.ts";
import type { Schema } from "../../api.ts";
import { across, upward } from "../../charts/lines.ts";
import { number, percent, words } from "../../format.ts";
import type { Answer } from "../../job.ts";
import { Card, following, type Progress } from "../../ui/card.tsx";
import { Chart, type Drawing } from "../../ui/chart.tsx";
import { Select } from "../../ui/controls.tsx";
import { Figure } from "../../ui/figure.tsx";
import { LeftOut } from "../../ui/notes.tsx";
import { Table } from "../../ui/table.tsx";
import { Showing, WinChart, Zones } from "./against.tsx";
import { FileProblems, FindingCounts, FindingItems } from "./findings.tsx";
import { effectiveLevel, inAuditOrder, MobTable, openFindings, type Against, type Mob } from "./mobs.tsx";
import { scatter, type Spot } from "./spots.ts";
import { Troops, type TroopProps } from "./troops.tsx";

type Result = Schema<"AuditResult">;

interface Props {
  answer: Answer<Result>;
  source: string;
  fightLink?: (mob: Mob) => string;
  TroopCard?: FunctionComponent<TroopProps>;
}

export function Audit(props: Props) {
  const { answer, TroopCard } = props;
  const { project, against } = answer.data ?? {};
  if (!answer.data || !project || !against) return <World {...props} />;
  return <Troops result={answer.data} progress={answer} {...{ project, against, TroopCard }} />;
}

function World({ answer, source, fightLink }: Props) {
  const { data } = answer;
  const [search, setSearch] = useKey("find", "");
  const kinds = Object.keys(data?.summary.findings ?? {});
  const [kind, setKind] = useChoice("kind", ["", ...kinds]);
  const zones = new Map(data?.zones.map((zone) => [String(zone.number), zone.name]));
  const [zone, setZone] = useChoice("zone", ["", ...zones.keys()]);
  const [id] = useKey("mob", "");

  const mobs = useMemo(
    () =>
      (data ? inAuditOrder(data) : []).filter(
        (mob) =>
          (!zone || String(mob.zone) === zone) &&
          (!kind || openFindings(mob).includes(kind)) &&
          `${mob.id} ${mob.name}`.toLowerCase().includes(search.toLowerCase()),
      ),
    [data, zone, kind, search],
  );
  const chosen = data?.creatures.find((mob) => mob.id === id) ?? mobs[0];
  const drawing = useMemo(() => data && levelsByLevel(data, mobs, chosen), [data, mobs, chosen]);
  if (!data) return <Card wide title="Audit" note={answer.busy && `Solving the fights of ${source}…`} progress={answer} />;

  const choose = (mob: Mob) => update({ mob: mob.id });
  return (
    <>
      <Summary answer={answer} result={data} source={source} />
      {data.against ? (
        <WinChart mobs={mobs} against={data.against} chosen={chosen} progress={following(answer)} onChoose={choose} />
      ) : (
        <Chart
          title="Level against effective level"
          note="Above the line a creature is stronger than its level says."
          drawing={drawing}
          height={340}
          progress={following(answer)}
          onPick={(spot: Spot<Mob>) => choose(spot.one)}
        />
      )}
      <Detail against={data.against} progress={following(answer)} mob={chosen} link={chosen && fightLink?.(chosen)} />
      <Zones result={data} chosen={zone} onChoose={setZone} progress={following(answer)} />
      <MobTable result={data} progress={following(answer)} mobs={mobs} chosen={chosen} onChoose={choose}>
        <input
          type="search"
          aria-label="Find a creature"
          placeholder="Name or id"
          value={search}
          onInput={(event) => setSearch(event.currentTarget.value)}
        />
        <Select
          label="Finding"
          choices={["", ...kinds]}
          show={(kind) => (kind ? words(kind) : "any or none")}
          value={kind}
          onChange={setKind}
        />
        {zones.size > 0 && (
          <Select
            label="Zone"
            choices={["", ...zones.keys()]}
            show={(n) => (n ? `${n} ${zones.get(n)}` : "all")}
            value={zone}
            onChange={setZone}
          />
        )}
      </MobTable>
      <FileProblems title="Problems in the files" problems={data.problems} progress={following(answer)} />
    </>
  );
}

function Summary({
  answer,
  result: { summary, ruleset, against, creatures, left_out },
  source,
}: {
  answer: Answer<Result>;
  result: Result;
  source: string;
}) {
  const best = summary.fits.find((fit) => fit.ruleset !== ruleset && fit.matching > summary.matching);
  return (
    <Card wide title="Audit" note={`${source}, against the standard of ${ruleset}.`} progress={answer}>
      <dl class="figures">
        <Figure name="Creatures" value={number(summary.creatures)} />
        {against && (
          <Figure
            name={`Beaten by ${against.side}`}
            value={number(creatures.filter(({ win = -1 }) => win >= against.share).length)}
          >
            in at least {percent(against.share, 0)} of fights
          </Figure>
        )}
        <Figure name="On the standard" value={number(summary.matching)}>
          {percent(summary.matching / (summary.creatures || 1), 0)}
        </Figure>
        <FindingCounts counts={summary.findings} />
      </dl>
      {best && (
        <p class="notice">
          Most of these miss this standard. The built-in <strong>{best.ruleset}</strong> fits {number(best.matching)} of them: try{" "}
          <code>-r {best.ruleset}</code>.
        </p>
      )}
      <LeftOut omissions={left_out} />
    </Card>
  );
}

const VERDICTS = [
  { label: "about right", colour: "var(--neutral)", symbol: "circle" },
  { label: "too strong", colour: "var(--series-1)", symbol: "triangle" },
  { label: "too weak", colour: "var(--series-0)", symbol: "square" },
];

function levelsByLevel({ min_level, max_level }: Result, mobs: Mob[], chosen?: Mob): Drawing {
  return {
    rows: mobs.map(({ id, name, level, effective_level, beyond }) => ({ id, name, level, effective_level, beyond })),
    legend: VERDICTS,
    options: {
      x: across("level"),
      y: { ...upward("effective level"), ticks: 5 },
      ...scatter(mobs, chosen, {
        y: (mob) => mob.effective_level,
        grain: 0.25,
        look: (mob) => VERDICTS[["too_strong", "too_weak"].findIndex((kind) => openFindings(mob).includes(kind)) + 1],
        describe: (mob) => `fights like ${effectiveLevel(mob)}`,
        line: Plot.line(
          [min_level, max_level].map((level) => [level, level]),
          { stroke: "var(--edge)" },
        ),
      }),
    },
  };
}

function Detail({ mob, against, link, progress }: { mob?: Mob; against?: Against; link?: string; progress: Progress }) {
  if (!mob)
    return (
      <Card title="One creature">
        <p class="empty">No creature matches.</p>
      </Card>
    );
  return (
    <Card
      title="One creature"
      progress={progress}
      tools={link && <a href={link}>Fight it</a>}
      note={
        <code>
          {mob.file}:{mob.line}
        </code>
      }
    >
      <div class="detail stack">
        <p class="verdict">
          <strong>{mob.name}</strong> is level {number(mob.level)} and fights like level <strong>{effectiveLevel(mob)}</strong>.
        </p>
        {against && <Showing mob={mob} against={against} />}
        <ul class="stack findings">
          {/* The table below says what is off the standard. */}
          <FindingItems findings={mob.findings.filter(({ kind }) => kind !== "off_standard")} />
          {mob.allow_reason && <li>Allowed: {mob.allow_reason}</li>}
          {mob.extras.length > 0 && <li class="faint">Also counted: {mob.extras.join(", ")}.</li>}
          {mob.unpriced.length > 0 && <li class="faint">Not priced: {mob.unpriced.join(", ")}.</li>}
        </ul>
        {mob.fields.length > 0 && (
          <Table
            rows={mob.fields}
            columns={[
              { title: "Field", cell: (field) => field.name },
              {
                title: "It has",
                numeric: true,
                cell: ({ value, departs }) => (departs ? <strong class="bad">≠ {value}</strong> : value),
              },
              { title: "Standard", numeric: true, cell: (field) => field.standard },
            ]}
          />
        )}
      </div>
    </Card>
  );
}
