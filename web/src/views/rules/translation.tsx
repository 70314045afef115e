// What a game's project was translated into.
import { useKey } from "../../address.ts";
import { useBench } from "../../bench.ts";
import { useJob } from "../../job.ts";
import { Card } from "../../ui/card.tsx";
import { TextInput } from "../../ui/controls.tsx";
import { Menu } from "../../ui/menu.tsx";

export function Translation({ party, extended }: { party: string; extended: boolean }) {
  const { ruleset } = useBench();
  const [name, setName] = useKey("show", party);
  const answer = useJob("show", { names: [name.trim() || party] });
  const sections = [
    { title: "Creatures", items: ruleset.creatures },
    { title: "Groups", items: ruleset.groups },
    { title: "Statuses", items: ruleset.statuses },
    { title: "Traits", items: ruleset.traits },
  ];
  const note = extended
    ? "With your ruleset merged in."
    : "The page follows whatever you save in the project's editor. To override a part here, start a ruleset with steelyard init --from.";
  return (
    <Card wide={extended} title="What the project became" note={note} progress={answer}>
      <div class="toolbar">
        <span class="field grow">
          <span>Show</span>
          <TextInput label="Show" class="code grow" value={name} onChange={setName} />
          <Menu label="Choose what to show" text="Choose ▾" sections={sections} onPick={setName} />
        </span>
      </div>
      <pre class="yaml tall" tabIndex={0}>
        {answer.data?.yaml}
      </pre>
    </Card>
  );
}
