import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { openWorkspace } from "../../mod.ts";
import { assertAnswer } from "../support/cases.ts";
import { editOf, target, THREE, withProject, WRITE } from "../support/edits.ts";
import { needs } from "../support/needs.ts";
import { withFsSpy } from "../support/probes.ts";
import { namesUnder, withTree } from "../support/trees.ts";

test(
  "an edit keeps mode and links, and leaves nothing behind",
  needs("links", "modes"),
  () =>
    withTree({ "d/a": THREE, l: { link: "d/a" } }, async (root) => {
      fs.chmodSync(`${root}/d/a`, 0o751);
      await openWorkspace({ root, ...WRITE }).edit({ targets: [target("delete 1", `${root}/l`)] });
      assert.deepEqual(
        [
          fs.readlinkSync(`${root}/l`),
          fs.statSync(`${root}/d/a`).mode & 0o777,
          fs.readFileSync(`${root}/d/a`, "utf8"),
          fs.readdirSync(`${root}/d`),
        ],
        ["d/a", 0o751, "two\nthree\n", ["a"]],
      );
    }),
);

test("what another program writes just before the rename is kept, and the earlier files are put back", () =>
  withProject(["a", "b"], {}, async ({ root, open, read }) => {
    const writeB = (_, to) => to === `${root}/a` && fs.writeFileSync(`${root}/b`, "theirs\n");
    const answer = await withFsSpy("renameSync", writeB, () => open().call("edit", editOf(["a", "b"])));
    assertAnswer(answer, { code: "ESTALE", has: ["b was changed by another program"] });
    assert.deepEqual([read("a"), read("b")], [THREE, "theirs\n"]);
  }));

test("an edit that meets what a killed writer left with no list says so, and clears the whole root", () => {
  const litter = (ending) => `.dowse-0ac10280fb9f-5bce98f7-32636-6bf80a36${ending}`;
  const left = [`d/${litter("")}`, `e/f/${litter(".new")}`, `e/f/${litter(".old")}`];
  return withProject(["d/a", "d/b", "e/f/.dowse-notes", ...left], {}, async ({ root, open }) => {
    for (const path of left) fs.utimesSync(`${root}/${path}`, 1000, 1000);
    assertAnswer(await open().edit(editOf(["d/a"])), { kinds: ["interrupted"] });
    assert.deepEqual(namesUnder(root).filter((name) => name.includes(".dowse-")), ["e/f/.dowse-notes"]);
    assertAnswer(await open().edit(editOf(["d/b"])), { kinds: [] });
  });
});
