// Compares `changes` with `git diff` over the last commits of some repositories, which may be bare:
//   deno run -A scripts/compare_changes.ts [--commits 20] [--texts FOLDER] REPOSITORY…
// Each commit is asked for as `commit^!`, and again as a working tree over its parent, in a temporary clone.
//
// Two correct diffs may pick different lines where text repeats or moves. So they agree if, for each text of a line
// that is not blank, additions less removals are the same. The share of git's own lines that are named is given too.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import process from "node:process";
import { parseArgs } from "node:util";
import { changes, type DefinitionChange } from "../mod.ts";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { commits: { type: "string", default: "20" }, texts: { type: "string" } },
});

function git(cwd: string, ...args: string[]): string {
  return execFileSync("git", ["-c", "core.quotePath=false", ...args], { cwd, encoding: "utf8", maxBuffer: 1 << 30 });
}

/** A changed line: its sign, path and number, and its text. */
type Lines = Map<string, string>;

function linesOfGit(root: string, commit: string): Lines {
  const lines: Lines = new Map();
  const diff = git(root, "diff", "-U0", "-M", "--ignore-submodules", `${commit}^`, commit);
  for (const file of diff.split(/^diff --git .*\n/m)) {
    const [head, ...hunks] = file.split(/^(?=@@ )/m);
    const paths = { "-": /^--- a\/(.*?)\t?$/m.exec(head)?.[1], "+": /^\+\+\+ b\/(.*?)\t?$/m.exec(head)?.[1] };
    for (const hunk of hunks) {
      const [range, ...rows] = hunk.split("\n");
      const next = { "-": Number(/-(\d+)/.exec(range)?.[1]), "+": Number(/\+(\d+)/.exec(range)?.[1]) };
      for (const row of rows) {
        const sign = row[0];
        if (sign === "-" || sign === "+") lines.set(`${sign}${paths[sign]}:${next[sign]++}`, row.slice(1));
      }
    }
  }
  return lines;
}

function linesOfChanges(root: string, commit: string, list: DefinitionChange[]): Lines {
  const lines: Lines = new Map();
  const files = new Map<string, string[]>();
  const oldPaths = new Map(list.flatMap(({ path, symbol, from }) => from && !symbol ? [[path, from.path]] : []));
  const add = (sign: string, path: string, ranges: [number, number][]): void => {
    const name = `${commit}${sign === "-" ? "^" : ""}:${path}`;
    if (ranges.length > 0 && !files.has(name)) files.set(name, git(root, "cat-file", "blob", name).split("\n"));
    for (const [first, last] of ranges) {
      for (let line = first; line <= last; line++) lines.set(`${sign}${path}:${line}`, files.get(name)![line - 1]);
    }
  };
  for (const { path, change, from, removed, added } of list) {
    add("-", from?.path ?? (change === "removed" ? path : oldPaths.get(path) ?? path), removed);
    add("+", path, added);
  }
  return lines;
}

function balanceOf(lines: Lines): string {
  const counts = new Map<string, number>();
  for (const [place, line] of lines) {
    const text = line.replace(/^\uFEFF|\r$/g, "");
    if (text.trim() !== "") counts.set(text, (counts.get(text) ?? 0) + (place[0] === "+" ? 1 : -1));
  }
  return JSON.stringify([...counts].filter(([, count]) => count !== 0).sort());
}

const totals = { commits: 0, agree: 0, sameInWorkingTree: 0, gitLines: 0, namedLines: 0, gitBytes: 0, bytes: 0 };
for (const repository of positionals) {
  const root = fs.mkdtempSync(path.join(os.tmpdir(), "dowse-changes-"));
  git(root, "clone", "-q", "--shared", path.resolve(repository), ".");
  const commits = git(root, "rev-list", "--min-parents=1", "--max-parents=1", `-${values.commits}`, "HEAD");
  for (const commit of commits.trim().split("\n")) {
    const options = { root, maxBytes: 0, showSecrets: true, threads: 1 };
    const answer = await changes({ since: `${commit}^!` }, options);
    const [theirs, ours] = [linesOfGit(root, commit), linesOfChanges(root, commit, answer.changes)];
    // The commit's files become unstaged and untracked changes. Only those that git would ignore are added.
    git(root, "checkout", "-qf", "--detach", commit);
    git(root, "reset", "-q", `${commit}^`);
    const ignored = git(root, "ls-files", "-z", "--others", "--ignored", "--exclude-standard").split("\0").slice(0, -1);
    if (ignored.length > 0) git(root, "add", "-f", "--", ...ignored);
    const working = await changes({}, options);
    git(root, "reset", "-q", commit);
    const agrees = answer.complete && balanceOf(theirs) === balanceOf(ours);
    const isSame = JSON.stringify(working.changes) === JSON.stringify(answer.changes);
    if (!agrees || !isSame) console.log(`${repository} ${commit}: ${agrees ? "the working tree" : "git"} differs`);
    const places = [...theirs].filter(([, text]) => text.trim() !== "").map(([place]) => place);
    const shown = git(root, "show", "--format=%h %s", commit);
    totals.commits++;
    totals.agree += Number(agrees);
    totals.sameInWorkingTree += Number(isSame);
    totals.gitLines += places.length;
    totals.namedLines += places.filter((place) => ours.has(place)).length;
    totals.gitBytes += shown.length;
    totals.bytes += answer.text.length;
    if (!values.texts) continue;
    fs.writeFileSync(`${values.texts}/${commit}.git`, shown);
    fs.writeFileSync(`${values.texts}/${commit}.dowse`, answer.text);
  }
  fs.rmSync(root, { recursive: true });
}
console.log(totals);
process.exitCode = Number(totals.agree < totals.commits || totals.sameInWorkingTree < totals.commits);
