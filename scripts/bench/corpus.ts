// The trees and files that the benchmark searches. They are made once, outside any repository.
import { Buffer } from "node:buffer";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import process from "node:process";
import { run } from "../programs.ts";

export const HOME: string = process.env.DOWSE_BENCH_DIR ?? path.join(os.tmpdir(), "dowse-bench");
const SPRING = {
  url: "https://github.com/spring-projects/spring-framework",
  revision: "91eb42645e26a7ef9382b4a655bcefe5c8682fee",
};
const ARCHIVE = "/usr/src/linux-source-6.1.tar.xz";

/** The folder of that name, filled by `fill` unless an earlier run finished doing so. */
export function prepared(name: string, fill: (folder: string) => void): string {
  const folder = path.join(HOME, name);
  if (fs.existsSync(folder)) return folder;
  console.error(`preparing ${folder}`);
  fs.rmSync(`${folder}.part`, { recursive: true, force: true });
  fs.mkdirSync(`${folder}.part`, { recursive: true });
  fill(`${folder}.part`);
  fs.renameSync(`${folder}.part`, folder);
  run(["sync"]);
  return folder;
}

export function linux(): string {
  return prepared("linux", (folder) => {
    if (!fs.existsSync(ARCHIVE)) throw new Error(`${ARCHIVE} is missing: install Debian's package linux-source-6.1`);
    run(["tar", "-xf", ARCHIVE, "-C", folder, "--strip-components=1"]);
    // Debian ends the top .gitignore with a block that ignores everything.
    const rules = fs.readFileSync(`${folder}/.gitignore`, "utf8");
    fs.writeFileSync(`${folder}/.gitignore`, rules.replace(/#\n# Debian packaging[^]*/, ""));
  });
}

export function spring(): string {
  return prepared("spring", (folder) => {
    run(["git", "init", "-q", folder]);
    run(["git", "-C", folder, "fetch", "-q", "--depth=1", SPRING.url, SPRING.revision]);
    run(["git", "-C", folder, "checkout", "-q", "FETCH_HEAD"]);
  });
}

function sourcesIn(folder: string): string[] {
  const names = fs.readdirSync(path.join(linux(), folder), { recursive: true, encoding: "utf8" });
  return names.filter((name) => /\.[ch]$/.test(name)).sort().map((name) => path.join(folder, name));
}

/** Names of static functions, spread evenly over `drivers`. They are so short that 4,000 fit in one pattern. */
export function functionNames(count: number): string[] {
  const names = [
    ...new Set(
      sourcesIn("drivers").flatMap((name) =>
        Array.from(
          fs.readFileSync(path.join(linux(), name), "latin1").matchAll(/^static \w+ (\w{8,16})\(/gm),
          ([, name]) => name,
        )
      ),
    ),
  ];
  return Array.from({ length: count }, (_, at) => names[Math.floor(at * names.length / count)]);
}

/** The first C files of Linux's `drivers`, in their folders. */
export function sampleTree(count: number): string {
  return prepared(`tree-${count}`, (folder) => {
    for (const name of sourcesIn("drivers").slice(0, count)) {
      fs.cpSync(path.join(linux(), name), path.join(folder, name));
    }
  });
}

/** Copies of the tree of 2,000 files, side by side. */
export function repeatedTree(copies: number): string {
  return prepared(`tree-2000-times-${copies}`, (folder) => {
    for (let copy = 0; copy < copies; copy++) run(["cp", "-rl", sampleTree(2000), `${folder}/${copy}`]);
  });
}

/** One file of Linux's C sources, over and over. With `lineBytes`, its lines are joined to that length. */
export function bigFile(megabytes: number, lineBytes?: number): string {
  return prepared(`file-${megabytes}-${lineBytes ?? "plain"}`, (folder) => {
    const sources = ["kernel", "mm", "net", "fs"].flatMap(sourcesIn).map((name) =>
      fs.readFileSync(path.join(linux(), name), "latin1")
    );
    const text = Buffer.from(sources.join("").slice(0, 50e6).replaceAll("\n", lineBytes ? " " : "\n"), "latin1");
    for (let at = lineBytes ?? Infinity; at <= text.length; at += lineBytes!) text[at - 1] = 0x0a;
    for (let left = megabytes * 1e6; left > 0; left -= text.length) {
      fs.appendFileSync(`${folder}/big.log`, text.subarray(0, left));
    }
  });
}

/**
 * The Linux tree as a git checkout. `isBuilt` adds an ignored object file and its `.cmd` beside each C
 * file. Unless it `isTracked`, the repository has no index.
 */
export function linuxCheckout({ isTracked, isBuilt }: { isTracked: boolean; isBuilt: boolean }): string {
  return prepared(`linux-${isTracked ? "tracked" : "untracked"}${isBuilt ? "-built" : ""}`, (folder) => {
    // Links to the plain tree itself would slow the index's rows, since a file with several names is always checked.
    const copy = prepared("linux-copy", (into) => run(["cp", "-a", `${linux()}/.`, into]));
    run(["cp", "-al", `${copy}/.`, folder]);
    run(["git", "-C", folder, "init", "-q"]);
    // A search reads no objects, so none are written.
    const track = "git ls-files -z --others | git update-index --add --info-only -z --stdin";
    if (isTracked) run(["sh", "-c", track], { cwd: folder });
    for (const source of isBuilt ? sourcesIn(".").filter((name) => name.endsWith(".c")) : []) {
      const { dir, name } = path.parse(path.join(folder, source));
      for (const output of [`${name}.o`, `.${name}.o.cmd`]) fs.writeFileSync(path.join(dir, output), "");
    }
  });
}

/** A packed repository with one commit, of the 5,800 files in eight of Linux's folders. */
export function repository(): string {
  return prepared("repository", (folder) => {
    const git = (...args: string[]): void =>
      run(["git", "-C", folder, "-c", "user.name=bench", "-c", "user.email=bench@example.com", ...args]);
    for (const name of ["block", "crypto", "fs", "kernel", "lib", "mm", "net", "security"]) {
      fs.cpSync(path.join(linux(), name), path.join(folder, name), { recursive: true });
    }
    git("init", "-q");
    git("add", "-f", ".");
    git("commit", "-qm", "all");
    git("gc", "-q");
  });
}
