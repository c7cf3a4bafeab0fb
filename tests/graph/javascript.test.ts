import { testUses } from "./marked.ts";

testUses([
  ["a method is told from its namesakes by the types along a chain", {
    "door.ts": `
export class Door {
  close() {} // def
  static async open(): Promise<Door | undefined> { return new Door(); }
}
export class Tab { close() {} }
export const doors = new Map<string, Door[]>();`,
    "use.ts": `
import { Door, doors, Tab } from "./door.js";
class House {
  tab = new Tab();
  constructor(private front: Door) {}
  async lock(any, socket: WebSocket) {
    this.front.close(); // sure
    this.tab.close();
    (await Door.open())?.close(); // sure
    doors.get("a")!.forEach((door) => door.close()); // sure
    for (const [, [door]] of doors) door.close(); // sure
    const { front } = this;
    front.close(); // sure
    any.close(); // unsure
    socket.close();
  }
}`,
  }],
  ["a function is followed through aliases, re-exports, a default export and tsconfig's paths", {
    "tsconfig.json": `
{ "compilerOptions": { "baseUrl": ".", "paths": { "@/*": ["src/*"], }, }, }`,
    "src/load.ts": `
export function load() {} // def
export default load; // sure`,
    "src/index.ts": `
export { load as fetchAll } from "./load"; // sure
export * as all from "./load";`,
    "src/deep/a.ts": `
import get from "@/load"; // sure
import { all, fetchAll as take } from ".."; // sure
get(); // sure
take(); // sure
all.load(); // sure
function other(load) { load(); }`,
    "src/b.ts": `
import { load } from "missing"; // unsure
load(); // unsure`,
  }],
  ["a package of the workspace is its source, and a dependency is foreign", {
    "packages/lib/package.json": `
{ "name": "@own/lib", "exports": { ".": { "import": "./dist/index.js" } } }`,
    "packages/lib/src/index.ts": `
export const parse = () => {}; // def`,
    "packages/app/package.json": `
{ "dependencies": { "yaml": "2" } }`,
    "packages/app/a.ts": `
import { parse } from "@own/lib"; // sure
import * as yaml from "yaml";
parse(); // sure
yaml.parse();`,
  }],
  ["CommonJS and prototypes", {
    "view.js": `
module.exports = View;
function View() {}
View.prototype.lookup = function () {}; // def
View.prototype.render = function () {
  this.lookup(); // sure
};`,
    "a.js": `
const Page = require("./view");
const dns = require("dns");
new Page().lookup(); // sure
dns.lookup();`,
  }],
  ["a call through an interface may reach a method, and one of a sibling may not", {
    "a.ts": `
interface Shape { area(): number }
class Square implements Shape {
  area() { return 1; } // def
}
class Circle implements Shape { area() { return 3; } }
class Tile extends Square {
  area() { return 2; } // sure
}
function f(shape: Shape, circle: Circle, square: Square) {
  shape.area(); // unsure
  circle.area();
  square.area(); // sure
}`,
  }],
  ["a lambda's parameter has the type that its callee declares", {
    "a.ts": `
class Context<T> {
  json(value: T) {} // def
}
type Handler<T> = (context: Context<T>) => void;
declare const app: { get(path: string, handler: Handler<string>): void };
app.get("/", (c) => c.json("")); // sure
const own: Handler<number> = (c) => c.json(1); // sure
fetch("/").then((response) => response.json());`,
  }],
  ["a field is used by its keys in literals too", {
    "a.ts": `
interface Options {
  depth?: number; // def
}
interface Other { depth: number }
const a: Options = { depth: 1 }; // sure
const b: Other = { depth: 1 };
function f({ depth }: Options) {} // sure
b.depth;`,
  }],
  ["a private name is another name", {
    "a.tsx": `
const count = 1; // def
class A { #count = 2; get() { return this.#count; } }
<div count={count} />; // sure`,
  }],
]);
