// Git repositories for tests, made with no setting of the machine's.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import process from "node:process";
import { test } from "node:test";
import { has } from "./needs.ts";
import { plant, withTree } from "./trees.ts";

const VARIABLES = { GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1" };

/** For a file whose tests all need git. */
export const testWithGit = has("git") ? test : test.skip;

export function git(cwd: string, ...args: string[]): string {
  const identity = ["-c", "user.name=t", "-c", "user.email=t@example.com", "-c", "protocol.file.allow=always"];
  const options = { cwd, env: { ...process.env, ...VARIABLES }, encoding: "utf8", stdio: "pipe" } as const;
  return execFileSync("git", [...identity, ...args], options).trim();
}

/** Writes the files, and removes those that are null. */
export function change(root: string, files) {
  for (const name of Object.keys(files)) fs.rmSync(`${root}/${name}`, { force: true, recursive: true });
  plant(root, Object.fromEntries(Object.entries(files).filter(([, content]) => content !== null)));
}

export function commit(root: string, files, subject = "a commit") {
  change(root, files);
  git(root, "add", "-A");
  git(root, "commit", "-q", "--allow-empty", "-m", subject);
}

/** A repository on the branch `main`, with a commit for each set of files. */
export function withHistory(commits, use) {
  return withTree({}, (root) => {
    git(root, "init", "-q", "--template=", "-b", "main");
    for (const [at, files] of commits.entries()) commit(root, files, `step ${at + 1}`);
    return use(root);
  });
}
