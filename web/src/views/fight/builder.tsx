// Building the two sides by hand. It edits the fight's text, so the two never disagree.
import { update } from "../../address.ts";
import { useBench } from "../../bench.ts";
import { castOf } from "../../cast.ts";
import { FightOptions, FightText, LevelSlider, PlaySwitch, useMatchup } from "../../matchup.tsx";
import { formatSides, labelOf, plain, type Member, type Sides } from "../../sides.ts";
import { TextInput } from "../../ui/controls.tsx";
import { Menu, type Section } from "../../ui/menu.tsx";

export function Builder() {
  const { ruleset } = useBench();
  const { sides } = useMatchup();
  const stages = sides.stages.length > 0 ? sides.stages : [[]];
  const change = (changes: Partial<Sides>) => update({ fight: formatSides({ ...sides, stages, ...changes }) });
  const fighters = [
    { title: "Creatures", items: ruleset.creatures },
    { title: "Groups", items: ruleset.groups },
  ];
  return (
    <section class="card wide builder" aria-label="Sides">
      <div class="sides">
        <Side label="the left side" side="left" members={sides.left} sections={fighters} onChange={(left) => change({ left })} />
        {stages.map((members, i) => (
          <>
            <span class="versus">{i === 0 ? "vs" : "then"}</span>
            <Side
              label={i === 0 ? "the right side" : `fight ${i + 1}`}
              side="right"
              members={members}
              sections={[...fighters, { title: "Runs", items: ruleset.runs }]}
              onChange={(members) =>
                change({ stages: members.length > 0 || stages.length === 1 ? stages.with(i, members) : stages.toSpliced(i, 1) })
              }
            />
          </>
        ))}
        <Menu
          label="Add a fight after these"
          text="+ then"
          sections={[...fighters, { title: "Runs", items: ruleset.runs }, { title: "Rests", items: ruleset.rests }]}
          onPick={(name) => change({ stages: [...stages, [plain(name)]] })}
        />
      </div>
      <div class="toolbar">
        <FightText />
        <LevelSlider />
        <PlaySwitch />
        <FightOptions />
      </div>
    </section>
  );
}

interface SideProps {
  label: string;
  side: string;
  members: Member[];
  sections: Section[];
  onChange: (members: Member[]) => void;
}

function Side({ label, side, members, sections, onChange }: SideProps) {
  return (
    <div class={`side ${side}`} role="group" aria-label={label}>
      {members.map((member, i) => (
        <Chip member={member} onChange={(changed) => onChange(changed ? members.with(i, changed) : members.toSpliced(i, 1))} />
      ))}
      <Menu label={`Add to ${label}`} text="+ add" sections={sections} onPick={(name) => onChange([...members, plain(name)])} />
    </div>
  );
}

function Chip({ member, onChange }: { member: Member; onChange: (member?: Member) => void }) {
  const { ruleset } = useBench();
  const { level } = useMatchup().request;
  const { name, traits } = member;
  const unworn = ruleset.traits.filter((trait) => !traits.includes(trait.name));
  return (
    <span class="chip">
      <strong>{labelOf(name, [...ruleset.creatures, ...ruleset.groups])}</strong>
      <span class="faint">@</span>
      <TextInput
        label={`Level of ${name}`}
        value={member.level}
        placeholder={level === undefined || !castOf(ruleset, [plain(name)]).followsLevel ? "own" : String(level)}
        onChange={(text) => onChange({ ...member, level: levelFormula(text) })}
      />
      {traits.map((trait) => (
        <button
          class="trait"
          aria-label={`Take ${trait} off ${name}`}
          onClick={() => onChange({ ...member, traits: traits.filter((other) => other !== trait) })}
        >
          {labelOf(trait, ruleset.traits)} ×
        </button>
      ))}
      {member.overrides && <code>{member.overrides}</code>}
      {unworn.length > 0 && (
        <Menu
          label={`Give ${name} a trait`}
          text="+ trait"
          sections={[{ title: "Traits", items: unworn }]}
          onPick={(trait) => onChange({ ...member, traits: [...traits, trait] })}
        />
      )}
      <button class="quiet" aria-label={`Remove ${name}`} onClick={() => onChange()}>
        ×
      </button>
    </span>
  );
}

/** What may follow an @. A level typed as +2 is two above the fight's. */
function levelFormula(typed: string): string {
  const text = typed.replaceAll(" ", "");
  if (/^[-+]\d+$/.test(text)) return `(level${text})`;
  return /^[\w.]*$|^\(.*\)$/.test(text) ? text : `(${text})`;
}
