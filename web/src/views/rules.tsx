import { useChoice } from "../address.ts";
import { useBench } from "../bench.ts";
import { FileEditor } from "./rules/editor.tsx";
import { Scratchpad } from "./rules/scratchpad.tsx";
import { Translation } from "./rules/translation.tsx";

export function RulesView() {
  const { workspace, ruleset } = useBench();
  // A project's own files are for its own editor.
  const files = workspace.files.filter((file) => !file.in_project);
  const [path, setPath] = useChoice(
    "file",
    files.map((file) => file.path),
  );
  const file = files.find((file) => file.path === path);
  const translation = ruleset.project && <Translation party={ruleset.project.party} extended={Boolean(file)} />;
  return (
    <>
      <div class="wide rules">
        {file ? <FileEditor key={path} file={file} files={files} onOpen={setPath} /> : translation}
        <Scratchpad />
      </div>
      {file && translation}
    </>
  );
}
