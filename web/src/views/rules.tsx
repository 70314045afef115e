import { useChoice } from "../address.ts";
import { useBench } from "../bench.ts";
import { FileEditor } from "./rules/editor.tsx";
import { Scratchpad } from "./rules/scratchpad.tsx";

export function RulesView() {
  const { files } = useBench().workspace;
  const [path, setPath] = useChoice(
    "file",
    files.map((file) => file.path),
  );
  const file = files.find((file) => file.path === path);
  return (
    <div class="wide rules">
      {file && <FileEditor key={path} file={file} onOpen={setPath} />}
      <Scratchpad />
    </div>
  );
}
