// Prints the longest time that a timer had to wait while the library searched the given folder.
import process from "node:process";
import { openWorkspace } from "../../mod.ts";
import { QUERIES } from "./queries.ts";

let last = performance.now();
let longest = 0;
const timer = setInterval(() => {
  longest = Math.max(longest, performance.now() - last);
  last = performance.now();
}, 1);

await using workspace = openWorkspace({ root: process.argv[2] });
for (const { name: _, ...request } of QUERIES) await workspace.grep(request);
await workspace.glob({ pattern: "*", sort: "modified" });
clearInterval(timer);
process.stdout.write(`${longest}`);
