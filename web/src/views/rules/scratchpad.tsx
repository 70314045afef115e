import { useMemo } from "preact/hooks";
import { useKey } from "../../address.ts";
import { useBench } from "../../bench.ts";
import { histogram } from "../../charts/bars.ts";
import { useComparison } from "../../job.ts";
import { LevelSlider, useMatchup } from "../../matchup.tsx";
import { Chart } from "../../ui/chart.tsx";
import { TextInput } from "../../ui/controls.tsx";
import { Figure } from "../../ui/figure.tsx";

const precise = (value: number) => String(Number(value.toPrecision(6)));

export function Scratchpad() {
  const { ruleset } = useBench();
  const { level } = useMatchup();
  const [formula, setFormula] = useKey("formula", "4d6kh3");
  const [self, setSelf] = useKey("self", "");
  const [target, setTarget] = useKey("target", "");
  const answer = useComparison("eval", formula.trim() ? { formula, level, self, target } : undefined);
  const { data, saved } = answer;
  const drawing = useMemo(() => data && histogram("value", data.outcomes, saved?.outcomes), [data, saved]);
  const controls = (
    <div class="stack grow">
      <input
        type="text"
        class="code"
        aria-label="Formula"
        spellcheck={false}
        value={formula}
        onInput={(event) => setFormula(event.currentTarget.value)}
      />
      <div class="row">
        <TextInput label="self" class="code grow" placeholder="self" list="creatures" value={self} onChange={setSelf} />
        <TextInput label="target" class="code grow" placeholder="target" list="creatures" value={target} onChange={setTarget} />
        <datalist id="creatures">
          {ruleset.creatures.map(({ name }) => (
            <option value={name} />
          ))}
        </datalist>
      </div>
      <LevelSlider always />
    </div>
  );
  return (
    <Chart title="Scratchpad" note="Any formula, exactly." controls={controls} drawing={drawing} progress={answer} height={180}>
      {data && (
        <dl class="figures">
          <Figure name="Mean" value={precise(data.mean)}>
            {saved && `${precise(saved.mean)} saved`}
          </Figure>
          <Figure name="Least" value={precise(data.min)} />
          <Figure name="Most" value={precise(data.max)} />
        </dl>
      )}
    </Chart>
  );
}
