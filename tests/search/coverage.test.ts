import { execFileSync } from "node:child_process";
import { test } from "node:test";
import * as dowse from "../../mod.ts";
import { assertAnswer } from "../support/cases.ts";
import { needs } from "../support/needs.ts";
import { hits, withTree } from "../support/trees.ts";

test("a name that is not UTF-8 is reported", needs("byteNames"), () =>
  withTree({}, async (root) => {
    execFileSync("sh", ["-c", "echo hit > \"$(printf 'a\\377')\""], { cwd: root });
    assertAnswer(await dowse.grep({ pattern: "hit" }, { root }), {
      status: "incomplete",
      kinds: ["skipped"],
      has: ["UTF-8"],
    });
    execFileSync("sh", ["-c", "rm a*"], { cwd: root });
  }));

test("a file or folder that a source cannot read is a notice", async () => {
  const whole = dowse.memorySource(hits("a", "b", "d/c"));
  const refuse = () => Promise.reject(Object.assign(new Error(), { code: "EACCES" }));
  const source = {
    list: (folder) => folder === "d" ? refuse() : whole.list(folder),
    read: (path) => path === "a" ? refuse() : whole.read(path),
  };
  const want = { kinds: ["skipped"], complete: false, totals_exact: false, has: ["2 paths, permission denied: a, d/"] };
  assertAnswer(await dowse.grep({ pattern: "hit" }, { source }), { ...want, status: "ok", paths: ["b"] });
  assertAnswer(await dowse.grep({ pattern: "miss" }, { source }), { ...want, status: "incomplete" });
});
