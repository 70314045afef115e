// Compiles the Go package to dist/steelyard.wasm, beside the runtime of the same Go release.
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";

const env = { ...process.env, GOOS: "js", GOARCH: "wasm" };
const goroot = execFileSync("go", ["env", "GOROOT"], { encoding: "utf8" }).trim();

mkdirSync("dist", { recursive: true });
execFileSync("go", ["build", "-trimpath", "-ldflags=-s -w", "-o", "dist/steelyard.wasm", "./wasm"], { env, stdio: "inherit" });
writeFileSync("dist/wasm_exec.js", readFileSync(join(goroot, "lib", "wasm", "wasm_exec.js")));
