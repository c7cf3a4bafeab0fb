import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import * as fc from "fast-check";
import { openWorkspace } from "../../../mod.ts";
import { runs } from "../../support/arbitraries.ts";
import { runSteps, target, WRITE } from "../../support/edits.ts";
import { applyOps, parseOps } from "../../support/internals.ts";
import { withTree } from "../../support/trees.ts";

test("random ops give what a simple model gives, and rollback restores every byte", () => {
  const body = fc.array(fc.constantFrom("x", "", "+é ", "delete 1"), { minLength: 1, maxLength: 3 });
  const line = fc.record({
    text: fc.constantFrom("a", "b ", "", "😀"),
    ending: fc.constantFrom("\n", "\r\n"),
    verb: fc.constantFrom("keep", "keep", "delete", "replace", "insert before", "insert after"),
    body,
  });
  const files = fc.record({
    lines: fc.array(line, { maxLength: 6 }),
    bom: fc.constantFrom("", "\uFEFF"),
    isOpen: fc.boolean(),
    tail: body,
  });
  return withTree({}, (root) =>
    fc.assert(
      fc.asyncProperty(files, async ({ lines, bom, isOpen, tail }) => {
        isOpen &&= !!lines.at(-1)?.text;
        if (isOpen) lines.at(-1).ending = lines.at(-2)?.ending ?? "\n";
        const joined = (parts) =>
          bom +
          parts.map(({ text, ending }, at) => text + (isOpen && text && at === parts.length - 1 ? "" : ending)).join(
            "",
          );
        const rows = (texts, ending) => texts.map((text) => ({ text, ending }));
        const model = lines.flatMap((line, at) =>
          ({
            keep: [line],
            delete: [],
            replace: rows(line.body, line.ending),
            "insert before": [...rows(line.body, (lines[at - 1] ?? line).ending), line],
            "insert after": [line, ...rows(line.body, line.ending)],
          })[line.verb]
        ).concat(rows(tail, lines.at(-1)?.ending ?? "\n"));
        const op = (head, body) => [head, ...body.map((text) => `+${text}`)].join("\n");
        const ops = lines.flatMap(({ verb, body }, at) =>
          verb === "keep" ? [] : verb === "delete" ? `delete ${at + 1}` : op(`${verb} ${at + 1}:`, body)
        );
        fs.writeFileSync(`${root}/a`, joined(lines));
        const workspace = openWorkspace({ root, ...WRITE });
        const { file_hash } = await workspace.read({ path: "a" });
        const answer = await workspace.edit({
          targets: [target([op("insert tail:", tail), ...ops.reverse()], "a", file_hash)],
        });
        assert.equal(fs.readFileSync(`${root}/a`, "utf8"), joined(model));
        assert.equal(answer.files[0].file_hash, (await workspace.read({ path: "a" })).file_hash);
        if (joined(model) !== joined(lines)) await workspace.rollback({ path: "a" });
        assert.equal(fs.readFileSync(`${root}/a`, "utf8"), joined(lines));
      }),
      runs(300),
    ));
});

test("reading and applying many ops offer pauses", () => {
  const parsed = runSteps(parseOps(Array.from({ length: 30_000 }, (_, at) => `delete ${at + 1}`).join("\n")));
  const applied = runSteps(applyOps("x\n".repeat(30_001), parsed.value));
  assert.deepEqual([applied.value, parsed.pauses > 20, applied.pauses > 20], ["x\n", true, true]);
});
