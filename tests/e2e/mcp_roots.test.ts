import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { isSystemFolder } from "../../src/api/stray_folder.ts";
import { ask, converse } from "../support/executable.ts";
import { CLIENTS, openingOf, rpc, withClient } from "../support/mcp.ts";
import { hits, withTree } from "../support/trees.ts";

const ODD = "é 100% c#";
const FILES = {
  ...hits("one/a", "one/same", "one/sub/c", "two/b", "two/same", `${ODD}/odd`, "own/here", "app/resources/app.asar"),
  "two/secret": "hit s3cret\n",
  "two/.dowse.json": JSON.stringify({ hide: [{ path: "secret" }] }),
};
const LIST = { name: "glob", arguments: { pattern: "*", hints: false } };

const uriOf = (...names) => pathToFileURL(path.join(...names)).href;

async function textOf(client, name, args) {
  const { content, isError } = await client.callTool({ name, arguments: args });
  return (isError ? "error: " : "") + content[0].text;
}

for (const [name, kind] of Object.entries(CLIENTS)) {
  test(`mcp takes the roots of ${name}, and follows their changes`, () =>
    withTree(FILES, (top) => {
      let roots = [uriOf(top, ODD)];
      return withClient(kind, { cwd: path.join(top, "own"), roots: () => roots }, async (client) => {
        const listedIn = async (uris) => {
          roots = uris;
          if (name !== "the current protocol") await client.sendRootsListChanged();
          return await textOf(client, LIST.name, LIST.arguments);
        };
        assert.equal(await textOf(client, LIST.name, LIST.arguments), "odd");
        assert.equal(await listedIn([uriOf(top, "one", "sub")]), "c");
        assert.equal(await listedIn([`${uriOf(top)}/${ODD}`]), "odd");
        assert.equal(await listedIn([]), "here");
        assert.equal(await listedIn([uriOf(top, "one", "sub"), uriOf(top, "one")]), "a\nsame\nsub/c");
        assert.match(await listedIn([uriOf(top, "gone"), uriOf(top, ODD)]), /^odd\n\[.*gone was not searched/);
        assert.match(await listedIn([uriOf(top, "gone")]), /^error: .*does not exist\n.*--root/);
      });
    }));
}

test("--root wins over the client's roots", () =>
  withTree(FILES, (cwd) =>
    withClient(
      CLIENTS["the 1.x SDK"],
      { cwd, args: ["--root", "own"], roots: () => [uriOf(cwd, "one")] },
      async (client) => assert.equal(await textOf(client, LIST.name, LIST.arguments), "here"),
    )));

test("several roots are each searched under their own rules, and a write goes to the only one that it fits", () =>
  withTree(FILES, (cwd) => {
    const roots = () => [uriOf(cwd, "one"), uriOf(cwd, "two")];
    const onDisk = () => ["one/same", "two/same", "two/b"].map((file) => fs.readFileSync(path.join(cwd, file), "utf8"));
    return withClient(CLIENTS["the current protocol"], { cwd, args: ["--write"], roots }, async (client) => {
      const call = (name, args = {}) => textOf(client, name, args);
      const found = await call("grep", { pattern: "hit" });
      assert.match(found, /^\[in .*one\/\]\n[^]*sub\/c[^]*\n\[in .*two\/\]\nb\b/);
      assert.doesNotMatch(found, /s3cret/);
      assert.match(await call("read", { path: "b" }), /^\[in .*two\/\]\n[^[]*1:hit$/);
      assert.match(await call("read", { path: path.join(cwd, "own", "here") }), /^error: [^]*outside/);
      assert.match(await call("rollback"), /^error: .*several roots/);

      const swap = (file) => call("edit", { targets: [{ path: file, old: "hit", new: "new" }] });
      assert.match(await swap("same"), /^error: nothing was written: .*several roots/);
      assert.match(await swap(path.join(cwd, "one", "same")), /^\[in .*one\/\]/);
      assert.match(await swap("b"), /^\[in .*two\/\]/);
      assert.deepEqual(onDisk(), ["new\n", "hit\n", "new\n"]);
      await call("rollback");
      assert.deepEqual(onDisk(), ["new\n", "hit\n", "hit\n"]);
      await call("rollback");
      assert.deepEqual(onDisk(), ["hit\n", "hit\n", "hit\n"]);
    });
  }));

test("a client that is slow to list its roots is served in the working directory, and told so", () =>
  withTree(FILES, async (top) => {
    const server = converse(path.join(top, "own"), ["mcp"]);
    const listed = async () => (await server.next()).result.content[0].text;
    try {
      for (const message of [...openingOf({ roots: {} }), rpc("tools/call", LIST, 1)]) server.send(message);
      const { id } = [await server.next(), await server.next()].find(({ method }) => method === "roots/list");
      assert.match(await listed(), /^here\n\[the client did not list its roots, so this is in .*own\/\]$/);
      const roots = [{ uri: "vscode-remote://box/src" }, { uri: uriOf(top, ODD) }];
      server.send({ jsonrpc: "2.0", id, result: { roots } });
      server.send(rpc("ping", {}, 2));
      await server.next();
      server.send(rpc("tools/call", LIST, 3));
      assert.match(await listed(), /^odd\n\[.*vscode-remote.* not a file: URI/);
    } finally {
      assert.equal(await server.end(), 0);
    }
  }));

test("in a program's folder or at the top of the disk, mcp works only with a root", () =>
  withTree(FILES, async (top) => {
    for (const cwd of [path.join(top, "app"), path.parse(top).root]) {
      const { result } = ask(cwd, [...openingOf({}), rpc("tools/call", LIST, 1)], ["mcp"]).answers[1];
      assert.ok(result.isError);
      assert.match(result.content[0].text, /started in .* no --root/);
      await withClient(CLIENTS["an older protocol"], { cwd, roots: () => [uriOf(top, ODD)] }, async (client) => {
        assert.equal(await textOf(client, LIST.name, LIST.arguments), "odd");
      });
    }
  }));

test("the system's folders are told from projects", () => {
  const system = `C:/Windows/System32/ C:/WINDOWS/ D:/ C:/Users/ C:/Users/ann/ C:/Users/ann/AppData/Local/Programs/code/
    /mnt/c/Windows/system32/ /mnt/c/Users/ann/ /usr/bin/ /tmp/ /private/tmp/ /home/
    /Applications/X.app/Contents/MacOS/`;
  const projects = `C:/src/windows/ C:/Users/ann/src/ C:/Users/ann/AppData/Local/Temp/t/ C:/Windows/Temp/t/ /app/
    /usr/src/app/ /tmp/t/ /var/www/ /opt/site/ /mnt/c/src/ /Users/ann/x.app/`;
  for (const folder of [...system.split(/\s+/), "C:/Program Files (x86)/X/"]) assert.ok(isSystemFolder(folder), folder);
  for (const folder of projects.split(/\s+/)) assert.ok(!isSystemFolder(folder), folder);
});
