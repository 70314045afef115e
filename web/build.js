// Bundles the page into the Go package that embeds it. With --check, fails if what is there differs.
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import process from "node:process";
import { build } from "esbuild";

const outdir = "../internal/page/dist";

const { outputFiles, metafile } = await build({
  // The editor is fetched when the Rules view opens, and is left out of reports.
  entryPoints: { workbench: "src/main.tsx", editor: "src/editor/editor.ts" },
  outdir,
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2023",
  lineLimit: 500,
  legalComments: "none",
  banner: { js: "// Code generated from web/ by `npm run build`. DO NOT EDIT. Third-party notices: licences.txt." },
  metafile: true,
  write: false,
});

/** The licence of each package that has code in the bundle. */
function licences() {
  const inputs = Object.values(metafile.outputs).flatMap((output) => Object.entries(output.inputs));
  const folders = inputs
    .filter(([, input]) => input.bytesInOutput > 0)
    .flatMap(([path]) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []);
  const byText = new Map();
  for (const folder of [...new Set(folders)].sort()) {
    const file = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
    const text = readFileSync(join(folder, file), "utf8").replaceAll("\r", "").trim();
    byText.set(text, [...(byText.get(text) ?? []), folder.split("node_modules/").at(-1)]);
  }
  const notices = [...byText].map(([text, names]) => `== ${names.join(", ")}\n\n${text}\n`);
  return ["The workbench's page includes these packages.\n", ...notices].join("\n");
}

const files = [...outputFiles.map((file) => [basename(file.path), file.text]), ["licences.txt", licences()]];
for (const [name, text] of files) {
  const path = join(outdir, name);
  if (!process.argv.includes("--check")) {
    writeFileSync(path, text);
  } else if (!existsSync(path) || readFileSync(path, "utf8") !== text) {
    process.stderr.write(`${path} does not match its source: run npm run build in web/\n`);
    process.exitCode = 1;
  }
}
