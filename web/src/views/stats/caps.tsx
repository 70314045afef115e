// One of the ruleset's functions along one argument, as two creatures of the fight meet it.
import { useMemo } from "preact/hooks";
import { update, useAddress, useChoice } from "../../address.ts";
import type { Schema } from "../../api.ts";
import { useBench } from "../../bench.ts";
import { lines } from "../../charts/lines.ts";
import { number, parseNumber, percent } from "../../format.ts";
import { useComparison } from "../../job.ts";
import { useMatchup } from "../../matchup.tsx";
import { Chart } from "../../ui/chart.tsx";
import { Select, TextInput } from "../../ui/controls.tsx";
import { Figure } from "../../ui/figure.tsx";

type Caps = Schema<"CapsResult">;

const isShare = ({ curves }: Caps) => curves.every(({ means }) => means.every((y) => y >= 0 && y <= 1));
const isNumberOrBlank = (text: string) => !text.trim() || parseNumber(text) !== undefined;

export function SoftCaps() {
  const { ruleset } = useBench();
  const { request, levels: all, complete } = useMatchup();
  const address = useAddress();
  const functions = ruleset.functions.filter((f) => f.args.length > 0);
  const names = functions.map((f) => f.name);
  const [name, setName] = useChoice("function", names, functions.find((f) => f.formula.includes("limit("))?.name);
  const { args = [], formula } = functions.find((f) => f.name === name) ?? {};
  const [vary, setVary] = useChoice("along", args);
  const typed = (key: string) => parseNumber(address[key] ?? "");
  const given = Object.fromEntries(
    args.flatMap((arg) => [typed(`arg.${arg}`) ?? []].flat().map((value) => [arg, value] as const)),
  );
  const levels = [1 / 3, 2 / 3, 1].map((share) => all[Math.round(share * (all.length - 1))] ?? 1);
  const { fight, level, rest } = request;
  const cast = { self: typed("acts"), target: typed("on") };
  const answer = useComparison(
    "caps",
    complete ? { fight, rest, level, levels, function: name, vary, given, to: typed(`to.${vary}`), ...cast } : undefined,
  );
  const { data, saved } = answer;
  const drawing = useMemo(() => data && curves(name, vary, data, saved), [name, vary, data, saved]);
  const [own] = data?.curves ?? [];
  const show = data && isShare(data) ? percent : number;

  const creature = (label: string, key: string, value = 0) => (
    <Select
      label={label}
      choices={data?.creatures.map((_, i) => String(i)) ?? []}
      show={(i) => data?.creatures[Number(i)] ?? ""}
      value={String(value)}
      onChange={(i) => update({ [key]: i })}
    />
  );
  const box = (label: string, key: string, usual = 0) => (
    <label class="field">
      <span>{label}</span>
      <TextInput
        label={label}
        class="short"
        placeholder={number(usual)}
        value={address[key] ?? ""}
        accepts={isNumberOrBlank}
        onChange={(text) => update({ [key]: text.trim() || undefined })}
      />
    </label>
  );
  const controls = (
    <>
      <Select label="Function" choices={names} value={name} onChange={setName} />
      <Select label="Along" choices={args} value={vary} onChange={setVary} />
      {box("Up to", `to.${vary}`, data?.values.at(-1))}
      {creature("Self", "acts", data?.self)}
      {creature("Target", "on", data?.target)}
      {own?.arguments.map(({ name, value }) => box(name, `arg.${name}`, value))}
    </>
  );
  const note = `${name}(${args.join(", ")}) = ${formula}`;
  return (
    <Chart wide title="Soft caps" note={note} controls={controls} drawing={drawing} progress={answer}>
      {own && (
        <dl class="figures">
          <Figure name="In this fight" value={show(own.mean)}>
            {saved?.curves[0] && `${show(saved.curves[0].mean)} saved`}
          </Figure>
          {own.arguments.map(({ name, value, source }) => (
            <Figure name={name} value={number(value)}>
              {source ? <code>{source}</code> : name in given ? "as typed" : "a guess: type its value"}
            </Figure>
          ))}
        </dl>
      )}
    </Chart>
  );
}

function curves(name: string, vary: string, now: Caps, saved?: Caps) {
  const pointsOf = ({ values, curves }: Caps, level?: number) =>
    curves.find((curve) => curve.level === level)?.means.map((y, i) => ({ x: values[i] ?? 0, y }));
  const series = now.curves.map(({ level, arguments: args, mean }, i) => ({
    label: i === 0 ? "this fight" : `at level ${level}`,
    points: pointsOf(now, level) ?? [],
    saved: saved && pointsOf(saved, level),
    marked: args.flatMap(({ name, value }) => (name === vary && value <= (now.values.at(-1) ?? 0) ? { x: value, y: mean } : [])),
  }));
  return lines({ x: vary, y: name, series, marks: "as it stands", percent: isShare(now) });
}
