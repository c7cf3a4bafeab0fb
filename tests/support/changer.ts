// Makes the changes that it is sent, one a line, in the tree that is its argument, and says when each is done.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import process from "node:process";
import readline from "node:readline";

const root = process.argv[2];
const git = (...args) =>
  execFileSync("git", ["-c", "user.name=t", "-c", "user.email=t@example.com", ...args], { cwd: root, stdio: "ignore" });
const folderOf = (file) => path.dirname(file) === root ? `${root}/d` : path.dirname(file);
const RULES = ["*.log", "f00?", "!f001", "e/", "", "*.LOG"];

/** Writes in place, and puts the size and the times back. */
function disguise(file, text) {
  const { atime, mtime, size } = fs.statSync(file);
  fs.writeFileSync(file, `${text}bravo`.repeat(99).slice(0, size).replace(/[^\0-\x7f]/g, "x"), { flag: "r+" });
  fs.utimesSync(file, atime, mtime);
}

const CHANGES = {
  write: (file, text) => fs.writeFileSync(file, text),
  append: (file, text) => fs.appendFileSync(file, text),
  disguise,
  replace(file, text) {
    fs.writeFileSync(`${root}/../new`, text);
    fs.renameSync(`${root}/../new`, file);
  },
  remove: (file) => fs.rmSync(file, { recursive: true }),
  rename: (file, _, other) => fs.renameSync(file, other),
  makeFolder: (file) => fs.mkdirSync(path.dirname(file), { recursive: true }),
  moveFolder: (file, _, other) => fs.renameSync(folderOf(file), other),
  replaceFolder(file, text) {
    fs.rmSync(`${root}/../away`, { recursive: true, force: true });
    fs.renameSync(folderOf(file), `${root}/../away`);
    fs.cpSync(`${root}/../away`, folderOf(file), { recursive: true, verbatimSymlinks: true });
    fs.writeFileSync(file, text);
  },
  replaceRoot(file, text) {
    const above = path.dirname(root);
    fs.renameSync(above, `${above}.old`);
    fs.cpSync(`${above}.old`, above, { recursive: true, verbatimSymlinks: true });
    fs.rmSync(`${above}.old`, { recursive: true });
    fs.writeFileSync(file, text);
  },
  symlink(file, _, other) {
    fs.rmSync(other, { force: true });
    fs.symlinkSync(path.relative(path.dirname(other), file), other);
  },
  hardLink(file, text, other) {
    fs.rmSync(other, { force: true });
    fs.linkSync(file, other);
    disguise(other, text);
  },
  hardLinkInNewFolder(file, text) {
    fs.rmSync(`${root}/n`, { recursive: true, force: true });
    fs.mkdirSync(`${root}/n`);
    fs.linkSync(file, `${root}/n/l`);
    disguise(`${root}/n/l`, text);
  },
  throughOutsideLink: (_, text) => disguise(`${root}/../outside`, text),
  ignore: (file, text) => fs.writeFileSync(`${path.dirname(file)}/.gitignore`, RULES[text.length % RULES.length]),
  exclude: (_, text) => fs.writeFileSync(`${root}/.git/info/exclude`, RULES[text.length % RULES.length]),
  configure: (_, text) => git("config", "core.ignorecase", String(text.length % 2 === 0)),
  checkout: (_, text) => git("checkout", "-qf", text.length % 2 === 0 ? "one" : "two"),
  /** More events than the kernel's queue holds, and then one that matters. */
  flood(file, text) {
    const files = ["a", "b"].map((name) => fs.openSync(`${root}/flood-${name}.png`, "w"));
    for (let count = 0; count < 20_000; count++) fs.writeSync(files[count % 2], "x", 0);
    for (const each of files) fs.closeSync(each);
    disguise(file, text);
  },
};

readline.createInterface({ input: process.stdin }).on("line", (line) => {
  const [change, file, text, other] = JSON.parse(line);
  let outcome = "done";
  try {
    CHANGES[change](`${root}/${file}`, text, `${root}/${other}`);
  } catch (error) {
    if (!error.code && !error.status) throw error;
    outcome = "refused";
  }
  process.stdout.write(`${outcome}\n`);
});
