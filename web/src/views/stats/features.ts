// The plateaus, breakpoints and dips of a stat, in the words of the weights command.
import type { Schema } from "../../api.ts";
import { number, percent, points, signed } from "../../format.ts";

type Weight = Schema<"StatWeight">;
type Feature = Schema<"WeightFeature">;

const MOST_FEATURES = 5;

export const show = (stat: Weight) => (value: number) => (stat.percent ? `${number(100 * value)}%` : number(value));

const odds = ({ from_win, to_win }: Feature) => `the win goes from ${percent(from_win)} to ${percent(to_win)}`;

const isOn = ({ value }: Weight, { kind, from, to }: Feature) =>
  kind === "plateau" && (value - from) * (to - value) >= 0 && value !== to;

/** The breakpoint that ends the plateau which a stat is on. */
function wayOff(stat: Weight): Feature | undefined {
  const plateau = stat.features.find((feature) => isOn(stat, feature));
  return stat.features.find(({ kind, from }) => kind === "breakpoint" && from === plateau?.to);
}

/** What makes the worth of one step misleading: the plateau that a stat is on, and where more of it harms. */
export function warningsOf(stat: Weight): string[] {
  const [value, jump] = [show(stat), wayOff(stat)];
  return stat.features.flatMap((feature) => {
    const range = `from ${value(feature.from)} to ${value(feature.to)}`;
    if (feature.kind === "dip") return `${stat.name} harms ${range}: ${odds(feature)}.`;
    if (!isOn(stat, feature)) return [];
    return jump
      ? `${stat.name} does nothing until ${value(jump.to)}, where ${odds(jump)}.`
      : `${stat.name} leaves the odds as they are ${range}.`;
  });
}

export function otherFeatures(stat: Weight): string[] {
  const value = show(stat);
  const lines = stat.features
    .filter((feature) => feature.kind !== "dip" && !isOn(stat, feature) && feature !== wayOff(stat))
    .map((feature) =>
      feature.kind === "breakpoint"
        ? `A breakpoint at ${value(feature.to)}: ${odds(feature)}.`
        : `A plateau from ${value(feature.from)} to ${value(feature.to)}.`,
    );
  return lines.length > MOST_FEATURES
    ? [...lines.slice(0, MOST_FEATURES - 1), `And ${lines.length - MOST_FEATURES + 1} more.`]
    : lines;
}

/** What the bars of one step each do not show. */
export function remarksOn({ stats, unseen }: Schema<"WeightsResult">): string[] {
  const working = stats.filter(({ idle }) => !idle);
  const idle = (unread: boolean) => stats.flatMap((stat) => (stat.idle && stat.unread === unread ? stat.name : [])).join(", ");
  const [first] = working;
  return [
    first?.best &&
      `${signed(first.best.value - first.value, show(first))} ${first.name} is worth most for its size: ${signed(first.best.change.win, points)}.`,
    ...working.flatMap(warningsOf),
    idle(true) && `Nothing in this fight reads ${idle(true)}.`,
    idle(false) && `No effect was found over the values tried: ${idle(false)}.`,
    unseen && `Sampled, so an effect on under ${Number((100 * unseen).toPrecision(2))}% of fights could be missed.`,
  ].flatMap((line) => line || []);
}
