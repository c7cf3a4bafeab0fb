// Temporary folders of files.
import { execFileSync, execSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import process from "node:process";
import { has, type Need } from "./needs.ts";

export type Content = string | Uint8Array | { link: string } | { fifo: true } | { text: string; mtime: number };
export type Files = Record<string, Content>;

// Whoever runs the tests may have global git excludes.
process.env.GIT_CONFIG_NOSYSTEM = "1";
process.env.GIT_CONFIG_GLOBAL = path.join(os.tmpdir(), "dowse-test-no-config", "gitconfig");
process.env.XDG_CONFIG_HOME = path.join(os.tmpdir(), "dowse-test-no-config");
// Undo is stored by default, and must not reach the real user's folder.
const stateHome = process.env.XDG_STATE_HOME = path.join(os.tmpdir(), `dowse-test-state-${crypto.randomUUID()}`);
process.on("exit", () => fs.rmSync(stateHome, { recursive: true, force: true }));

export function plant(root: string, files: Files): void {
  // Windows must know whether a link's target is a folder, so links come last.
  const isLink = ([, content]) => Number(Object.hasOwn(Object(content), "link"));
  for (const [name, content] of Object.entries(files).sort((a, b) => isLink(a) - isLink(b))) {
    const file = path.join(root, name);
    fs.mkdirSync(name.endsWith("/") ? file : path.dirname(file), { recursive: true });
    if (name.endsWith("/")) continue;
    if (typeof content === "string" || content instanceof Uint8Array) fs.writeFileSync(file, content);
    else if ("link" in content) fs.symlinkSync(content.link, file);
    else if ("fifo" in content) execFileSync("mkfifo", [file]);
    else {
      fs.writeFileSync(file, content.text);
      fs.utimesSync(file, content.mtime, content.mtime);
    }
  }
}

/** What it takes to plant these files. */
export function needsOfTree(files: Files): Need[] {
  const names = Object.keys(files);
  const paths = new Set(names.flatMap((name) => name.split("/").map((_, at, all) => all.slice(0, at + 1).join("/"))));
  const clash = (key: (path: string) => string) => new Set([...paths].map(key)).size < paths.size;
  const holds = (kind: string) => Object.values(files).some((content) => Object.hasOwn(Object(content), kind));
  const isNeeded = {
    links: holds("link"),
    fifos: holds("fifo"),
    anyName: names.some((name) => /[\p{Cc}<>:"|?*\\]|[^./][. ]+(\/|$)/u.test(name.replaceAll("\x7f", ""))),
    caseKept: clash((path) => path.toLowerCase()),
    accentsKept: clash((path) => path.normalize()),
  };
  return Object.keys(isNeeded).filter((need) => isNeeded[need]);
}

/** As much of a tree as this machine can hold. */
export function plantableHere<Tree extends Files>(files: Tree): Tree {
  const kept = {};
  for (const [name, content] of Object.entries(files)) {
    if (needsOfTree({ ...kept, [name]: content }).every(has)) kept[name] = content;
  }
  return kept as Tree;
}

/** Wine cannot remove them. Their trees go with its prefix. */
const wineLinks: string[] = [];

/** A link that Windows too can make, with no special right: there it is a junction. */
export function linkFolder(target: string, link: string): void {
  if (!process.env.DOWSE_TEST_WINE) return fs.symlinkSync(target, link, "junction");
  // Wine makes none, but shows a link of Linux as one. It does not wait for a program of Linux.
  wineLinks.push(link);
  const cwd = path.dirname(link);
  spawnSync("cmd", ["/c", "C:\\ln.exe", "-s", slashed(path.relative(cwd, target)), path.basename(link)], { cwd });
  for (const end = Date.now() + 20_000; !fs.existsSync(link);) if (Date.now() > end) throw new Error("ln made no link");
}

/** With the 8.3 names that Windows has for it, such as `C:/PROGRA~1`. A volume may have none. */
export function shortPathOf(long: string): string {
  return slashed(execSync(`for %I in ("${path.resolve(long)}") do @echo %~sI`, { encoding: "utf8" }).trim());
}

/** The files under a folder, with `/` on every system. */
export function namesUnder(folder: string): string[] {
  return fs.readdirSync(folder, { recursive: true }).map(slashed);
}

/** A path of this system as dowse writes it. */
export function slashed(spelled: string): string {
  return spelled.replaceAll(path.sep, "/");
}

/** Plants the files in a new folder that has room above it for `../` paths, and removes it afterwards. */
export async function withTree<Result>(files: Files, use: (root: string) => Result | Promise<Result>): Promise<Result> {
  const home = slashed(fs.realpathSync.native(fs.mkdtempSync(path.join(os.tmpdir(), "dowse-test-"))));
  try {
    fs.chmodSync(home, 0o755);
    plant(`${home}/w`, { "./": "", ...files });
    return await use(`${home}/w`);
  } finally {
    const isStuck = wineLinks.some((link) => link.startsWith(home));
    // Windows keeps a folder until the last process in it has gone.
    if (!isStuck) fs.rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  }
}

/** Files that each hold one line, `hit`. */
export function hits(...names: string[]): Record<string, string> {
  return Object.fromEntries(names.map((name) => [name, "hit\n"]));
}

export function numbered(count: number, prefix = "f"): string[] {
  return Array.from({ length: count }, (_, at) => prefix + String(at).padStart(3, "0"));
}

export async function withEnv<Result>(
  env: Record<string, string | undefined>,
  use: () => Promise<Result>,
): Promise<Result> {
  const set = (values: typeof env) => {
    for (const [name, value] of Object.entries(values)) {
      if (value === undefined) delete process.env[name];
      else process.env[name] = value;
    }
  };
  const before = Object.fromEntries(Object.keys(env).map((name) => [name, process.env[name]]));
  set(env);
  try {
    return await use();
  } finally {
    set(before);
  }
}
