import assert from "node:assert/strict";
import { test } from "node:test";
import * as fc from "fast-check";
import { roleOf } from "../../src/symbols/roles.ts";
import { allRuns } from "../support/arbitraries.ts";
import { DELEGATING, inGroups, Pool, tunedWorkspace, WatchedPool } from "../support/internals.ts";
import { moduleUrl } from "../support/project.ts";
import { numbered, withTree } from "../support/trees.ts";
import { factsOf, parsed, viewOf } from "./parsed.ts";

/** `N` becomes a number. `PAD` makes a node long enough to be opened. */
const ITEMS = {
  "a.rs": [
    "#[a]\n\n#[b]\nfn fN() {\n  PAD\n}",
    "impl SN {\n  #[a]\n  fn m() {}\n  PAD\n  // c\n  fn n() {\n\nlet x = 1;\n  }\n}",
    "/* a\n\nfn no() {}\n\nb */",
  ],
  "a.go": [
    "func fN() {\n  PAD\n}",
    "var (\n  aN = 1\n  PAD\n  bN = []int{\n  }\n)",
    "var sN = `\n\nfunc no() {}\n\nx`",
  ],
  "a.c": [
    "static int fN(void)\n{\n  PAD\n\nout:\n  struct s { int a; } b;\n}",
    "struct sN {\n  PAD\n} vN = {\n  1,\n};",
    "void gN(void)\n{\n  each(x) if while {\n  }\n}",
    "#if A\nint aN(int a) {\n#else\n\nint aN() {\n#endif\n}",
  ],
  "a.java": ["class CN {\n  @a\n  void m() {}\n  PAD\n  class D {\n    void n() {\n    }\n  }\n}"],
};
const FAULTS = ["{", "}", "(", '"', "`", "/*"];

const textOf = (items) =>
  items.map((item, at) => item.replace(/(?<=\w|')N\b/g, at).replace("PAD", `/* ${"x".repeat(1000)} */`)).join("\n\n");

/** What the facts say of each place on a line. */
function placesOn({ file, lines }, line) {
  return Array.from({ length: Math.min(lines[line - 1]?.length ?? 0, 40) }, (_, at) => {
    const definition = file.facts.definitions && file.holding(line, at + 1);
    const match = { start: { line, at }, end: { line, at: at + 1 } };
    return [definition && file.describe(definition), roleOf(file, match), file.isUnparsed(match)];
  });
}

for (const [path, items] of Object.entries(ITEMS)) {
  test(`a line of ${path} has the same facts whether the file is parsed for it alone or whole`, async () => {
    let spared = 0;
    const item = fc.oneof(
      { weight: 12, arbitrary: fc.constantFrom(...items) },
      { weight: 1, arbitrary: fc.constantFrom(...FAULTS) },
    );
    await fc.assert(
      fc.asyncProperty(fc.array(item, { minLength: 3, maxLength: 8 }), fc.nat(), async (chosen, place) => {
        const text = textOf(chosen);
        const line = 1 + place % text.split("\n").length;
        const [whole, part] = [await parsed(path, text), await parsed(path, text, [line])];
        assert.deepEqual(placesOn(part, line), placesOn(whole, line));
        const regionsOf = async (lines) => viewOf(text, await factsOf(path, text, ["regions"], lines));
        assert.deepEqual(placesOn(await regionsOf([line]), line), placesOn(await regionsOf(undefined), line));
        if (part.definitions.length < whole.definitions.length) spared++;
      }),
      allRuns(150),
    );
    assert.ok(spared > 15, `only ${spared} were parsed in part`);
  });
}

test("only the items on the lines that are wanted are parsed", async () => {
  const text = numbered(50).map((name) => `int ${name}(void)\n{\n}\n`).join("\n");
  const { definitions } = await parsed("a.c", text, [6]);
  assert.deepEqual(definitions.flatMap(({ names }) => names), [numbered(50)[1]]);
});

const JAVA_MEMBERS = [
  "Item fN(Item a) throws A, B {\n  Item local = a.next();\n  return local;\n}",
  "<T extends Item> CN(T a) {\n  class Inner { int x; }\n}",
  "record RN(Item a) {\n  Item inRecord() { return a; }\n}",
  "record Ä(Item a) {\n  Item inOtherRecord() { return a; }\n}",
  "enum EN // of()\n{\n  A, B;\n  Item inEnum() { return null; }\n}",
  "static class DN extends Item {\n  PAD\n  Item mN() { int b = 1; }\n\n  Item kept;\n}",
  "Item vN = new Item() {\n  void run() {}\n};",
];

test("with relations, Java is parsed without the bodies off the wanted lines, and keeps every member", async () => {
  let spared = 0;
  await fc.assert(
    fc.asyncProperty(fc.array(fc.constantFrom(...JAVA_MEMBERS), { minLength: 3 }), fc.nat(), async (chosen, place) => {
      const text = `import a.Item;\n\nclass C {\n${textOf(["PAD int a;", ...chosen])}\n}`;
      const line = 1 + place % text.split("\n").length;
      const bindingsOf = async (lines) => {
        const { scopes, bindings, terms } = (await factsOf("C.java", text, ["relations"], lines)).relations;
        const isInBody = (at) => at > 0 && (scopes[at].kind === "function" || isInBody(scopes[at].parent));
        const isAnonymous = (at) => text.slice(0, scopes[at].from).endsWith("new Item() ");
        const needed = bindings.filter(({ scope, at }) =>
          (!isInBody(scope) && !isAnonymous(scope)) || text.slice(0, at).split("\n").length === line
        );
        return { count: bindings.length, needed: needed.map(({ name, at, type = 0 }) => [name, at, terms[type][1]]) };
      };
      const [whole, part] = [await bindingsOf(undefined), await bindingsOf([line])];
      assert.deepEqual(part.needed, whole.needed);
      if (part.count < whole.count) spared++;
    }),
    allRuns(100),
  );
  assert.ok(spared > 30, `only ${spared} were parsed in part`);
});

const sourcesNamed = (word) =>
  Object.fromEntries(numbered(8).map((name) => [`${name}.py`, `def ${word}_${name}():\n  return ${word}\n`]));

async function findWith(pool, word) {
  return await withTree(sourcesNamed(word), async (root) => {
    await using workspace = tunedWorkspace({ root, threads: 1 }, { ...DELEGATING, sharesParsingAt: 0 }, pool);
    return (await workspace.find({ query: word })).files;
  });
}

test("workers parse some of the files, and the answer is the same", async () => {
  const pool = new WatchedPool(2);
  try {
    // The second search finds the facts in the cache, so the workers come first.
    const shared = await findWith(pool, "apple");
    const alone = await findWith(undefined, "apple");
    assert.ok(alone.length === 8 && alone.every(({ symbols }) => symbols.length === 1));
    assert.deepEqual(shared, alone);
    assert.ok(pool.parsed > 0);
  } finally {
    await pool.dispose();
  }
});

test("the calling thread parses the files of a worker that dies", async () => {
  const pool = new Pool(2, moduleUrl("fixtures/dying_worker.ts"));
  pool.start();
  await new Promise((resolve) => pool.listen({ onChange: () => pool.isStarting || resolve(), onReply() {} }));
  await withTree(sourcesNamed("pear"), async (root) => {
    await using workspace = tunedWorkspace({ root }, { sharesParsingAt: 0, startThreadsAt: Infinity }, pool);
    const { files } = await workspace.find({ query: "pear" });
    assert.deepEqual(files.map(({ symbols }) => symbols.length), Array(8).fill(1));
  });
});

test("reports are held only as far as there is room for their matches", async () => {
  const taken = [];
  function* batch(names) {
    for (const path of names) yield (taken.push(path), { kind: "searched", path, count: 2, file: {} });
  }
  async function* batches() {
    yield batch(["a", "b", "c"]);
  }
  const prepared = [];
  const groups = inGroups(batches(), () => 3, (group) => Promise.resolve(prepared.push(group.length)));
  assert.deepEqual((await groups.next()).value.map(({ path }) => path), ["a", "b"]);
  assert.deepEqual({ taken, prepared }, { taken: ["a", "b"], prepared: [2] });
});
