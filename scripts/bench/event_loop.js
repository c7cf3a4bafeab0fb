// Prints the longest time that a timer had to wait while the library searched: event_loop.js LIBRARY FOLDER REQUESTS
// It is JavaScript, so that Node runs it too.
import process from "node:process";
import { pathToFileURL } from "node:url";

const [library, root, requests] = process.argv.slice(2);
const { openWorkspace } = await import(pathToFileURL(library).href);

let last = performance.now();
let longest = 0;
const timer = setInterval(() => {
  longest = Math.max(longest, performance.now() - last);
  last = performance.now();
}, 1);

const workspace = openWorkspace({ root });
for (const request of JSON.parse(requests)) await workspace.grep(request);
await workspace.glob({ pattern: "*", sort: "modified" });
clearInterval(timer);
await workspace.close();
process.stdout.write(`${longest}`);
