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
interface Named { name: string }
const a: Options = { depth: 1 }; // sure
const b: Other = { depth: 1 };
function g(options: Options = { depth: 1 }) {} // sure
function f({ depth }: Options) {} // sure
const c: Options & Named = { ...(a && { depth: 1 }) }; // sure
b.depth;`,
  }],
  ["a private name is another name", {
    "a.tsx": `
const count = 1; // def
class A { #count = 2; get() { return this.#count; } }
<div count={count} />; // sure`,
  }],
  ["a test of its type narrows a value, until it is assigned to", {
    "a.ts": `
class Late extends RangeError {
  retry() {} // def
}
class Other { retry() {} }
function isLate(value: unknown): value is Late { return true; }
function f(error: Error, either: Late | Other, any) {
  if (error instanceof Late) error.retry(); // sure
  if (any && any.cause instanceof Late && any.cause.retry()) {} // sure
  if (any instanceof Other) any.retry();
  if (isLate(error)) error.retry(); // sure
  if (any instanceof Other) { any = g(); any.retry(); } // unsure
  if (any instanceof Other || g()) any.retry(); // unsure
  if (error instanceof Late) later(() => error.retry()); // unsure
  if (!(either instanceof Late)) return;
  either.retry(); // sure
}`,
  }],
  ["type arguments of calls, promises of promises, and a declared this", {
    "a.ts": `
class Box {
  open() {} // def
}
declare function make<T>(): T;
declare function load(): Promise<Box>;
async function f(ready: Promise<void>, boxes?: Box[]) {
  make<Box>().open(); // sure
  document.querySelector<Box>("a").open(); // unsure
  (await ready.then(() => load())).open(); // sure
  ready.then(() => load()).then((box) => box.open()); // sure
  const [box, reply] = await Promise.all([load(), fetch("/")]);
  box.open(); // sure
  reply.open();
  (boxes ?? []).map((each) => each.open()); // sure
  1 - boxes![0].open() + !box!.open(); // sure
  1 - box!.open(); // sure
}
function g(this: Box) { this.open(); } // sure`,
  }],
  ["a module that is loaded later, or named by a namespace", {
    "a.ts": `
export function run() {} // def`,
    "b.ts": `
import * as a from "./a";
import same = a;
same.run(); // sure
import("./a").then((loaded) => loaded.run()); // sure
const [late] = await Promise.all([import("./a")]);
late.run(); // sure`,
    "c.js": `
import("./a").then(({ run }) => 1); // sure
import("./a").then(loaded => loaded.run()); // sure`,
  }],
  ["a namespace with a dotted name", {
    "a.ts": `
export namespace A.B {
  export function run() {} // def
}
A.B.run(); // sure`,
  }],
  ["a type and a value of one name are one definition", {
    "a.ts": `
export const User = schema(); // def
export type User = Infer<typeof User>; // sure
let user: User; // sure`,
  }],
  ["a type is exported apart from its declaration", {
    "a.ts": `
interface Shape {} // def
export type { Shape as Form }; // sure
export default Shape; // sure`,
    "b.ts": `
import type { Form } from "./a"; // sure
let form: Form; // sure`,
  }],
  ["a literal of a mapped type may give a part of an interface", {
    "a.ts": `
interface Schema {
  parse(): void; // def
  check(): void;
}
function install<T>(methods: { [K in keyof T]?: T[K] }) {}
install<Schema>({ parse() {} }); // unsure
const other = { parse() {} };`,
  }],
  ["a static method with several signatures", {
    "a.ts": `
class Task {
  static race(one: Task): void; // def
  static race(all: Task[]): void;
  static race(any) {}
}
Task.race([]); // sure
Promise.race([]);`,
  }],
  ["a member that is added to a type of a dependency", {
    "package.json": `
{ "dependencies": { "server": "1" } }`,
    "a.d.ts": `
declare module "server" {
  interface Request {
    user(): string; // def
  }
}`,
    "b.ts": `
import type { Request } from "server";
export const f = (request: Request) => request.user(); // unsure`,
  }],
  ["a member of a class that a script makes global", {
    "a.js": `
class Menu {
  show() {} // def
}`,
    "b.js": `
new Menu().show(); // unsure
new Notification().show();`,
  }],
  ["a private member, past a cast, quotes or a dependency's generic type", {
    "package.json": `
{ "dependencies": { "mocks": "1" } }`,
    "a.ts": `
export class Store {
  private delete() {} // def
  static delete() {}
}`,
    "b.ts": `
import type { Mocked } from "mocks";
import { Store } from "./a";
function f(store: Store, mocked: Mocked<Store>, other: Mocked<string>) {
  (store as any).delete(); // unsure
  store["delete"](); // sure
  mocked.delete(); // unsure
  other.delete();
  Store.delete();
  delete store.name;
}`,
  }],
  ["a method of a Vue component is used by its markup", {
    "a.vue": `
<script>
export default {
  methods: {
    save() {}, // def
  },
  mounted() { this.save(); }, // unsure
};
</script>
<template>
  <a @click="save()"></a> // unsure
</template>`,
  }],
]);
