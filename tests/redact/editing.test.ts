// A file whose text is hidden by default, or by a pattern, can be edited around that text.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { openWorkspace } from "../../mod.ts";
import { assertAnswer } from "../support/cases.ts";
import { contentsOf } from "../support/edits.ts";
import { rules } from "../support/secrets.ts";
import { withTree } from "../support/trees.ts";

const ENV = "# keys\r\nTOKEN=s3cret\r\nEMPTY=\r\n";
const FILES = { ".env": ENV, "a.py": "key = 's3cret'\nrun()\n", ...rules({ pattern: "key = '(\\w+)'" }) };
const SAFE = { lacks: ["s3cret"] };

const edit = (target) => ["edit", { targets: [{ path: ".env", ...target }] }];
const replace = (pattern, replacement, path = ".env") => ["replace", { pattern, replacement, path }];

function inTree(use) {
  return async () => {
    for (const lean of [false, true]) {
      await withTree(FILES, async (root) => {
        const workspace = openWorkspace({ root, write: true, lean });
        const { file_hash } = await workspace.read({ path: ".env" });
        const call = ([tool, request]) =>
          workspace.call(tool, JSON.parse(JSON.stringify(request).replace("TAG", file_hash)));
        await use(call, root);
      });
    }
  };
}

// deno-fmt-ignore
for (const [name, request, path, text] of [
  ["a name can be changed", edit({ old: "TOKEN", new: "KEY" }), ".env", ENV.replace("TOKEN", "KEY")],
  ["a line can be added",
    edit({ file_hash: "TAG", ops: "insert after 2:\n+A=1" }), ".env", ENV.replace("EMPTY", "A=1\r\nEMPTY")],
  ["an empty value can be filled in", edit({ old: "EMPTY=", new: "EMPTY=1" }), ".env", ENV.replace("Y=", "Y=1")],
  ["old text may also occur in a hidden value", edit({ old: "e", new: "E" }), ".env", ENV.replace("keys", "kEys")],
  ["the file can move to where it is still hidden",
    edit({ file_hash: "TAG", move_to: ".env.local" }), ".env.local", ENV],
  ["a new .env can be made", ["edit", { targets: [{ path: "d/.env", create: "A=1\n" }] }], "d/.env", "A=1\n"],
  ["replace changes a name", replace("TOKEN", "KEY"), ".env", ENV.replace("TOKEN", "KEY")],
  ["replace leaves a line where a match is hidden",
    replace("(?i)e", "_"), ".env", "# k_ys\r\nTOKEN=s3cret\r\n_MPTY=\r\n"],
  ["a file under a pattern can be edited", replace("run", "go", "a.py"), "a.py", "key = 's3cret'\ngo()\n"],
]) {
  test(`${name}, and a rollback shows no secret either`, inTree(async (call, root) => {
    const before = contentsOf(root);
    assertAnswer(await call(request), { status: "ok", ...SAFE });
    assert.equal(fs.readFileSync(`${root}/${path}`, "utf8"), text);
    assertAnswer(await call(["rollback", {}]), { status: "ok", ...SAFE });
    assert.deepEqual(contentsOf(root), before);
  }));
}

// deno-fmt-ignore
for (const [name, request, code = "EDENIED"] of [
  ["a value cannot be changed", edit({ old: "s3", new: "x" })],
  ["nor added to", edit({ old: "\nEMPTY", new: "x\nEMPTY" })],
  ["nor deleted", edit({ file_hash: "TAG", ops: "delete 2" })],
  ["nor overwritten by its mark", edit({ file_hash: "TAG", ops: "replace 2:\n+TOKEN=[hidden]" })],
  ["the mark cannot be copied", edit({ file_hash: "TAG", ops: "insert tail:\n+COPY=[hidden]" })],
  ["nor be the old text", edit({ old: "TOKEN=[hidden]", new: "" })],
  ["a value cannot be turned into a comment that shows", edit({ old: "TOKEN=", new: "# " })],
  ["not even in a dry run", ["edit", { targets: [{ path: ".env", old: "TOKEN=", new: "# " }], dry_run: true }]],
  ["nor by replace", replace("TOKEN=", "# ")],
  ["a pattern cannot be made to miss", replace("key", "name", "a.py")],
  ["the file cannot move to where it would show", edit({ file_hash: "TAG", move_to: "env.txt" })],
  ["nor be deleted", edit({ file_hash: "TAG", delete: true })],
  ["a rules file below the root cannot be written", ["edit", { targets: [{ path: "d/.dowse.json", create: "{}" }] }]],
  ["the lines of a stale edit are masked", edit({ file_hash: "0000", ops: "delete 1" }), "ESTALE"],
  ["so is what an earlier change of the same edit unveils",
    ["edit", { targets: [{ path: ".env", old: "TOKEN=", new: "# a b " }, { path: ".env", old: "# a b ?", new: "" }] }],
    "EBADINPUT"],
  ["so is the nearest text", edit({ old: "TOKEN=?", new: "" }), "EBADINPUT"],
]) {
  test(name, inTree(async (call, root) => {
    const before = contentsOf(root);
    assertAnswer(await call(request), { code, ...SAFE });
    assert.deepEqual(contentsOf(root), before);
  }));
}
