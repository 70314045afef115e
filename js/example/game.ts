// The player moves a party of the starter ruleset, and its enemies follow their priority lists.
import { load, NOBODY, type Creature, type Fight, type FightEvent } from "steelyard";

const rules = await load("starter");
const level = 8;

function element(tag: string, className: string, ...children: (Node | string)[]): HTMLElement {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

function fill(id: string, ...children: (Node | string)[]): void {
  document.getElementById(id)?.replaceChildren(...children);
}

function button(text: string, onclick: () => void): HTMLElement {
  return Object.assign(element("button", "", text), { onclick });
}

function nameOf(fight: Fight, index: number): string {
  const { name } = fight.creature(index);
  return index < fight.sides.left ? name : `${name} ${index - fight.sides.left + 1}`;
}

function describe(fight: Fight, e: FightEvent): string | undefined {
  const [actor, target] = [e.actor, e.target].map((index) => (index === NOBODY ? "" : nameOf(fight, index)));
  switch (e.kind) {
    case "hit":
      if (e.actor === e.target) {
        return `${target} takes ${e.amount} (${e.cause}).`;
      }
      return e.amount > 0 ? `${actor} hits ${target} for ${e.amount} (${e.cause}).` : `${actor} misses ${target}.`;
    case "healed":
      return `${actor} heals ${target} for ${e.amount}.`;
    case "applied":
      return `${target} is ${e.name}.`;
    case "fell":
      return `${actor} falls.`;
  }
}

function card(fight: Fight, index: number): HTMLElement {
  const c = fight.creature(index);
  const notes = [
    `${c.hp}/${c.max_hp} hp`,
    ...Object.entries(c.resources).map(([name, left]) => `${left} ${name}`),
    ...c.statuses.map((s) => s.name),
  ];
  const bar = Object.assign(document.createElement("meter"), { max: c.max_hp, value: c.hp });
  const state = c.hp === 0 ? "out" : index === fight.current ? "current" : "";
  return element("div", `creature ${state}`, element("strong", "", nameOf(fight, index)), bar, notes.join(" · "));
}

function indices(from: number, count: number): number[] {
  return Array.from({ length: count }, (_, i) => from + i);
}

/** Plays the enemies' turns after what has just happened, and shows the player's next choice. */
function goOn(fight: Fight, events: FightEvent[]): void {
  while (fight.outcome === "ongoing" && fight.current >= fight.sides.left) {
    events.push(...fight.step());
  }
  const party = indices(0, fight.sides.left);
  fill("left", ...party.map((i) => card(fight, i)));
  fill("right", ...indices(fight.sides.left, fight.sides.right).map((i) => card(fight, i)));
  fill("log", ...events.flatMap((e) => describe(fight, e) ?? []).map((line) => element("li", "", line)));

  if (fight.outcome === "ongoing") {
    fill("prompt", `Round ${fight.round}: the ${nameOf(fight, fight.current)}'s turn`);
    const moves = fight
      .choices(fight.current)
      .flatMap(({ action, targets, all }) =>
        (all ? [NOBODY] : targets).map((target) =>
          button(`${action} → ${all ? "all" : nameOf(fight, target)}`, () => goOn(fight, fight.act(action, target))),
        ),
      );
    fill(
      "moves",
      ...moves,
      button("wait", () => goOn(fight, fight.wait())),
    );
  } else if (fight.outcome === "win") {
    fill("prompt", "Victory");
    fill(
      "moves",
      button("Take a breather and press on", () => meet(party.map((i) => fight.creature(i).rest("breather")))),
    );
  } else {
    fill("prompt", "Defeat");
    fill(
      "moves",
      button("Start again", () => meet(rules.spawnGroup(`party@${level}`))),
    );
  }
}

function meet(party: Creature[]): void {
  const enemies = rules.spawnGroup(`wanderers@${level}`);
  const { win } = rules.oddsBetween(party, enemies, { method: "sampled", fights: 2000 });
  fill("odds", `Left to themselves, your party would win this about ${Math.round(100 * win)}% of the time.`);
  const fight = rules.newFight(party, enemies);
  goOn(fight, fight.step());
}

meet(rules.spawnGroup(`party@${level}`));
