// Serves the example page on this machine: npm run example. Any static file server would do.
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { extname } from "node:path";

const types: Record<string, string> = { ".html": "text/html", ".js": "text/javascript", ".wasm": "application/wasm" };

const server = createServer((request, response) => {
  const path = /^\/(example|example\/build|dist)\/\w+\.\w+$/.exec(request.url ?? "")?.[0] ?? "/missing";
  readFile(`.${path}`).then(
    (data) => response.writeHead(200, { "content-type": types[extname(path)] ?? "text/plain" }).end(data),
    () => response.writeHead(404).end(),
  );
}).listen(0, "127.0.0.1", () => {
  console.log(`http://127.0.0.1:${(server.address() as AddressInfo).port}/example/index.html`);
});
