// Priority lists that come near best play, and taking them into the rules.
import { useState } from "preact/hooks";
import { messageOf, type Schema } from "../../api.ts";
import { useBench } from "../../bench.ts";
import { winChance } from "../../format.ts";
import { Card, type Progress } from "../../ui/card.tsx";
import { Diff, ErrorNotice } from "../../ui/controls.tsx";

export function Suggested({ suggestion, progress }: { suggestion?: Schema<"Suggestion">; progress: Progress }) {
  const { workspace, drafts, stalled } = useBench();
  const [error, setError] = useState<string>();
  if (!suggestion)
    return (
      <Card title="Suggested lists" progress={progress}>
        <p class="empty">No lists were found that win more than the ruleset's.</p>
      </Card>
    );
  const { odds, yaml, files, unwritable } = suggestion;
  const apply = () =>
    drafts.replace(workspace, files).then(
      () => setError(undefined),
      (error) => setError(messageOf(error)),
    );
  // A stale suggestion's text is of older files, and would undo what has changed since.
  const button = files.length > 0 && !workspace.read_only && (
    <button class="primary" disabled={progress.stale || stalled} title="Makes it an unsaved edit." onClick={apply}>
      Apply
    </button>
  );
  return (
    <Card title="Suggested lists" note={`They win ${winChance(odds)}.`} progress={progress} tools={button}>
      <ErrorNotice text={error} />
      {button ? <Diff text={files.map(({ diff }) => diff).join("")} /> : <pre class="yaml">{yaml}</pre>}
      {unwritable && <p class="notice notes">They cannot be applied here: {unwritable}</p>}
    </Card>
  );
}
