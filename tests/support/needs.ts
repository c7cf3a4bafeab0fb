// What a test may need of its machine. Where that is lacking, `test(name, needs("links"), …)` skips it and says why.
import { Buffer } from "node:buffer";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import process from "node:process";
import { test } from "node:test";

const IS_WINDOWS = process.platform === "win32";

/** Tries something out in an empty folder. */
function works(attempt: (folder: string) => boolean): boolean {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "dowse-probe-"));
  try {
    return attempt(folder);
  } catch {
    return false;
  } finally {
    fs.rmSync(folder, { recursive: true, force: true });
  }
}

const canMake = (name: string | Uint8Array) => () =>
  works((folder) => {
    fs.writeFileSync(
      typeof name === "string" ? `${folder}/${name}` : Buffer.concat([Buffer.from(`${folder}/`), name]),
      "",
    );
    return fs.readdirSync(folder, "buffer").some((listed) => Buffer.from(name).equals(listed));
  });

const areOneName = (name: string, other: string) =>
  works((folder) => (fs.writeFileSync(`${folder}/${name}`, ""), fs.existsSync(`${folder}/${other}`)));

const NEEDS = {
  links: [
    "symbolic links",
    // Wine says that it has made one, and has not.
    () => works((folder) => (fs.symlinkSync(".", `${folder}/l`), fs.lstatSync(`${folder}/l`).isSymbolicLink())),
  ],
  fifos: ["named pipes among files", () => !IS_WINDOWS],
  modes: ["the permission bits of Unix", () => !IS_WINDOWS],
  signals: ["signals that a process can catch", () => !IS_WINDOWS],
  sockets: ["Unix sockets, without which there is no daemon", () => !IS_WINDOWS],
  shell: ["a Unix shell", () => !IS_WINDOWS],
  linux: ["Linux", () => process.platform === "linux"],
  windows: ["Windows", () => IS_WINDOWS],
  // For a test that is only about quantity.
  fastDisk: ["a faster disk than Wine's", () => !process.env.DOWSE_TEST_WINE],
  // Two programs that only append to a file overwrite each other's lines there.
  atomicAppends: ["appends that are atomic, as Wine's are not", () => !process.env.DOWSE_TEST_WINE],
  node: ["Node", () => !process.versions.deno && !process.versions.bun],
  deno: ["Deno", () => !!process.versions.deno],
  nodeFs: ["a runtime that reads the disk through node:fs, where a test can step in", () => !process.versions.deno],
  executable: ["the executable, in DOWSE_COMMAND", () => !!process.env.DOWSE_COMMAND],
  root: ["the rights of root", () => process.getuid?.() === 0],
  git: ["git", () => !spawnSync("git", ["--version"], { stdio: "ignore" }).error],
  acls: [
    "setfacl and setfattr, and a disk that takes them",
    () =>
      works((folder) =>
        spawnSync("setfacl", ["-m", "u:1:r", folder]).status === 0 &&
        spawnSync("setfattr", ["-n", "user.a", folder]).status === 0
      ),
  ],
  hardLinks: [
    "hard links that a file counts",
    () =>
      works((folder) => {
        fs.writeFileSync(`${folder}/a`, "");
        fs.linkSync(`${folder}/a`, `${folder}/b`);
        return fs.statSync(`${folder}/a`).nlink === 2;
      }),
  ],
  anyName: ["names with characters that Windows forbids", () => !IS_WINDOWS],
  byteNames: ["names that are not UTF-8", canMake(new Uint8Array([0xff]))],
  caseKept: ["a disk that tells names apart by case", () => !areOneName("a", "A")],
  caseIgnored: ["a disk that ignores case", () => areOneName("a", "A")],
  accentsKept: ["a disk that tells composed accents from decomposed ones", () => !areOneName("\u00e9", "e\u0301")],
} satisfies Record<string, [what: string, isMet: () => boolean]>;

export type Need = keyof typeof NEEDS;

const known = new Map<Need, boolean>();

export function has(need: Need): boolean {
  if (!known.has(need)) known.set(need, NEEDS[need][1]());
  return known.get(need) === true;
}

/** The options of a test. */
export function needs(...wanted: Need[]): { skip: string | false } {
  const lacking = wanted.find((need) => !has(need));
  return { skip: lacking !== undefined && `needs ${NEEDS[lacking][0]}` };
}

/** `test`, for a file all of whose tests need the same. */
export function testNeeding(...wanted: Need[]) {
  return (name: string, ...rest) => {
    const options = rest.length > 1 ? rest[0] : {};
    return test(name, { ...options, skip: needs(...wanted).skip || options.skip }, rest.at(-1));
  };
}
