import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import process from "node:process";
import { test } from "node:test";
import { COMMAND, converse, run } from "../support/executable.ts";
import { commitAll } from "../support/github.ts";
import { needs } from "../support/needs.ts";
import { plant, plantableHere, withTree } from "../support/trees.ts";

const FILES = {
  "a.py": "class A:\n  def m(self):\n    hit\n",
  "long": `${"é".repeat(400)} deep ${"x".repeat(400)}\n`,
  "many": "again\n".repeat(250),
  "late": `early\n${"x\n".repeat(99_999)}\0 early\n`,
  "secret": "key = s3cret;\ns3cret\n",
  "runs": "a\nb\nx\na\nb\ny\na\nb\nz\n",
  "dos": "top\r\n",
  "escape": "bell\x1b[2J\n",
  "out/b": "built\n",
  "links/away": { link: "../../outside" },
  "links/big/many": { link: "../../many" },
  "keys": "é=😀 s3cret;s3cret, and;\n",
  "links/up": { link: "." },
  "../outside/c": "far\n",
  ".gitignore": "out/\n",
  ".dowse.json": JSON.stringify({
    hide: [{ path: "secret", spans: [{ start_line: 1, start_column: 7, end_line: 2, end_column: 6 }] }, {
      path: "keys",
      spans: [[3, 10], [12, 17]].map(([start_column, end_column]) => ({
        start_line: 1,
        start_column,
        end_line: 1,
        end_column,
      })),
    }],
  }),
};

// deno-fmt-ignore
const COMMANDS = [
  ["a glob may start with ./", "rg -l -g ./a.py -g ./many -g !./many hit|again", 0, /^a\.py\n$/, /^$/],
  ["so may a folder to leave out", "grep -rl --exclude-dir=./out --no-ignore -e built -e hit", 0, /^a\.py\n$/, /^$/],
  ["a wildcard in a path is pointed out", "rg hit *.py", 2, /^$/, /a wildcard belongs in a glob/],
  ["dowse rg prints the line, column and symbol of a match",
    "rg hit", 0, /^a.py:3:5:\[A\/m\] {5}hit\n$/],
  ["dowse grep labels a match, but not its context",
    "grep -rn -B1 hit", 0, /^a.py-2- {2}def m\(self\):\na.py:3:\[A\/m\] {5}hit\n$/],
  ["dowse rg --json gives symbols, and no coverage without a state folder",
    "rg --json hit a.py", 0, /"symbol":\{"name":"A\/m","kind":"method".*"coverage":null/s],
  ["dowse rg --json gives depth and coverage with a state folder",
    "--state ../state rg --json hit", 0, /"depth":null.*"coverage":\{"conversation":"default".*"unread":1/s],
  ["dowse rg prints 200 lines, and says how many it withheld",
    "rg again", 0, /^(many.*\n){200}$/, /50 more matching lines withheld.*--head-limit/],
  ["dowse rg clips a long line around its match, and says so",
    "rg deep", 0, /^long:1:802:\[-\] …é+ deep x+…\n$/, /1 line clipped to 300 bytes/],
  ["dowse rg -U -v gives a column to what it prints past the limit of -m, as ripgrep does",
    "rg -U -v -m2 --no-symbol a\\nb runs", 0, /^7:1:a$/m],
  ["dowse rg stops where a file turns binary, and says so",
    "rg early", 0, /^late:1:1:\[-\] early\n$/, /late: binary from byte 200004 on/],
  ["a hint tells of a CR before the end of a line",
    "grep top$ dos", 1, /^$/, /hint: where lines end in CRLF, with dowse rg --crlf, 1 file/],
  ["no near miss is in a file that --max-filesize leaves out",
    "rg --max-filesize 100 AGAIN", 1, /^$/, /^(?![^]*with -i)[^]*over --max-filesize/],
  ["dowse rg hints at -i",
    "rg HIT", 1, /^$/, /hint: with -i, 1 file matches/],
  ["dowse grep names the rule that ignores a match",
    "grep built", 1, /^$/, /ignored by .gitignore:1; set --no-ignore/],
  ["dowse grep reads a basic pattern",
    "grep -c hit\\|m(self) a.py", 0, /^2\n$/],
  ["dowse grep -E reads an extended one",
    "grep -cE hi+t|m\\(self a.py", 0, /^2\n$/],
  ["dowse grep -P reads Perl's",
    "grep -oP --no-symbol \\Qm(\\E\\w+? a.py", 0, /^m\(s\n$/],
  ["dowse grep refuses two syntaxes",
    "grep -E -F hit", 2, /^$/, /-E and -F cannot/],
  ["dowse grep refuses a backreference",
    "grep \\(a\\)\\1", 2, /^$/, /backreference is not supported/],
  ["dowse grep says where -E would have matched",
    "grep -c hit|zzz a.py", 1, /^0\n$/, /^dowse grep: hint: with -E, 1 file matches \(a.py\)\n$/],
  ["it does not where -E would not have",
    "grep yyy|zzz a.py", 1, /^$/],
  ["of a pipe, it says that -E may match",
    "grep a|b", 1, /^$/, /^dowse grep: hint: with -E, it may match\n$/, "a\n"],
  ["dowse grep -E says where a basic pattern would have matched",
    "grep -E hi\\+t a.py", 1, /^$/, /hint: without -E, 1 file matches/],
  ["dowse grep says where -P would have matched",
    "grep -E (?i)HIT a.py", 1, /^$/, /hint: with -P, 1 file matches/],
  ["it advises -P, not -E, for Perl's escapes",
    "grep \\d+ef|class a.py", 1, /^$/, /use -P\ndowse grep: hint: with -P, 1 file matches \(a.py\)\n$/],
  ["dowse grep names -E for a bad pattern that is a good extended one",
    "grep \\w+\\(self a.py", 2, /^$/, /never closed.* It is valid with -E;/],
  ["it does not for one that is bad in both syntaxes",
    "grep [a a.py", 2, /^$/, /`\. To search for this text as it is, use -F/],
  ["dowse grep -E warns of Perl's groups, even beside matches",
    "grep -cE (?:class|hit) a.py", 0, /^1\n$/, /drops the \? of \(\?.* -P\n$/],
  ["dowse grep warns that \\d is a letter, even beside matches",
    "grep -c \\d a.py", 0, /^1\n$/, /\\d is the letter d to grep.* -P/],
  ["a regex that dowse grep advises is a basic one",
    "grep -F (self)\u00a0: a.py", 1, /^$/, /as the regex \(self\)\[\[:space:\]\S*\s+\]\*:, 1 file/],
  ["dowse grep names a hidden file beside matches",
    "grep -l out/\\|hit", 0, /^a\.py\n$/, /hint: 1 more file matches \(\.gitignore\).* --hidden/],
  ["dowse grep -R follows links",
    "grep -Rl again links/big", 0, /^links\/big\/many\n$/],
  ["dowse grep -s gives no hint",
    "grep -s HIT", 1, /^$/],
  ["dowse rg prints hidden text as [hidden]",
    "rg -A1 key secret", 0, /^1:1:\[-\] key = \[hidden\]\n2-\[hidden\]\n$/],
  ["dowse rg -o -r cannot print hidden text",
    "rg -o -r $0 s3.* secret", 1, /^$/, /redacted/],
  ["dowse rg -v cannot print hidden lines",
    "rg -v zzz secret", 1, /^$/],
  ["with no --root, dowse rg searches outside its folder",
    "rg far ../outside", 0, /^..\/outside\/c:1:1:/],
  ["with --root, dowse rg refuses a path outside it",
    "--root . rg far ../outside", 2, /^$/, /outside the workspace/],
  ["dowse rg -L reports a link that leaves the root, and a loop",
    "--root . rg -L far links", 2, /^$/, /links\/away\/: a link that leads outside.*links\/up\/: a loop/s],
  ["dowse rg searches stdin for a pattern that follows --",
    "rg --no-symbol -- -x", 0, /^2:1:-x\n$/, /^$/, "a\n-x\n"],
  ["dowse grep -f - takes its patterns from stdin",
    "grep -c -f - many", 0, /^250\n$/, /^$/, "again\n"],
  ["a pattern file outside the root is refused",
    "--root . rg -f ../outside/c", 2, /^$/, /^dowse rg: the pattern file \S+ is outside the workspace \S+\n$/],
  ["a pattern file that a link leads to outside the root is refused",
    "--root . grep -f links/away/c", 2, /^$/, /outside the workspace/],
  ["a pattern file in an allowed folder is read",
    "--root . --allow ../outside rg -c -f ../outside/c ../outside", 0, /c:1\n$/],
  ["a pattern file with hidden text is refused",
    "rg -f secret", 2, /^$/, /^dowse rg: the patterns in secret cannot be read: it has hidden text\n$/],
  ["a missing pattern file is an error",
    "rg -f none", 2, /^$/, /none does not exist/],
  ["--max-filesize measures the target of a followed link",
    "rg -L -c --max-filesize 100 again links/big", 1, /^$/, /skipped 1 file over --max-filesize: links\/big\/many/],
  ["dowse rg -o -r gives the true columns of matches between hidden spans",
    "rg -o -r <$0> --no-symbol [=;] keys", 0, /^1:3:<=>\n1:14:<;>\n1:30:<;>\n$/],
  ["dowse rg -U -v -m2 prints the lines between matches of several lines",
    "rg -U -v -m2 --no-symbol -N a\\nb", 0, /^1\n2\n3\n$/, /^$/, "1\na\nb\n2\na\nb\n3\n"],
  ["an unknown flag of dowse rg is answered with the nearest known one",
    "rg --ignore-cas x", 2, /^$/, /nearest is --ignore-case/],
  ["a flag of dowse rg that is near to none gets no suggestion",
    "rg --sideways x", 2, /^$/, /^dowse rg: unknown flag --sideways; --help lists the flags\n$/],
  ["a short flag is near to no other",
    "rg -Q x", 2, /^$/, /-Q; --help lists/],
  ["a negated flag is not taken for the flag",
    "rg --no-vimgrep x", 2, /^$/, /nearest is --vimgrep, with the opposite sense/],
  ["dowse rg answers a flag of grep with its own",
    "rg --include *.py x", 2, /^$/, /nearest is --glob\n/],
  ["dowse grep answers a flag of rg with its own",
    "grep -g *.py x", 2, /^$/, /nearest is --include\n/],
  ["a bad pattern is answered with the flag -F",
    "grep -E (", 2, /^$/, /never closed.* use -F\.\n$/],
  ["a front end tells a bad value of a host's flag by the flag's name",
    "rg --ignore-name a/b x", 2, /^$/, /^dowse rg: --ignore-name must be a name with no slash/],
  ["a path that is too long to quote is still the subject of its error",
    `rg x ${"a".repeat(5000)}`, 2, /^$/, /^dowse rg: a path is over/],
  ["dowse rg refuses look-around under -P",
    "rg -iP x(?=y)", 2, /^$/, /look-around/],
  ["dowse grep refuses -z",
    "grep -z x", 2, /^$/, /-z is not supported/],
  ["dowse grep --help describes its flags",
    "grep --help", 0, /--exclude-dir GLOB +No folders/],
];

for (const [name, args, status, stdout, stderr = /^$/, input] of COMMANDS) {
  test(name, args.includes("links") ? needs("links") : {}, () =>
    withTree(plantableHere(FILES), (cwd) => {
      const ran = run(args.split(" "), { cwd, input });
      assert.match(ran.stdout, stdout);
      assert.match(ran.stderr, stderr);
      assert.equal(ran.status, status);
    }));
}

test(
  "--max-filesize measures the files of a revision",
  needs("git"),
  () =>
    withTree({ big: "hit\n".repeat(99), small: "hit\n" }, (cwd) => {
      commitAll(cwd);
      plant(cwd, { big: "", small: "hit\n".repeat(99) });
      const printed = (...args) => run(["--rev", "HEAD", "rg", "--max-filesize", "100", ...args], { cwd }).stdout;
      assert.deepEqual([printed("-c", "hit"), printed("--files")], ["small:1\n", "small\n"]);
    }),
);

test("hints look into a folder that is named beside one that ignores it, in either order", () =>
  withTree({ ".gitignore": "out/\n", "a": "hay\n", "out/.cache/b": "needle\n" }, (cwd) => {
    for (const paths of [[".", "./out"], ["./out", "."]]) {
      const { stderr } = run(["rg", "needle", ...paths], { cwd });
      assert.match(stderr, /1 file matches \(\.\/out\/\.cache\/b\)/);
      assert.doesNotMatch(stderr, /not all skipped/);
    }
  }));

test("a front end ends quietly when its reader does", needs("shell"), () => {
  const script = 'yes | "$@" rg --head-limit 0 y | head -1; echo ${PIPESTATUS[1]}';
  const { stdout, stderr } = spawnSync("bash", ["-c", script, "bash", ...COMMAND], { encoding: "utf8" });
  assert.deepEqual([stdout, stderr.replace(/^yes:.*\n/, "")], ["1:1:[-] y\n0\n", ""]);
});

test("the lines of a pipe are searched as they come", async () => {
  const running = converse(".", ["grep", "--no-symbol", "1"]);
  running.send({ line: 1 });
  assert.deepEqual([await running.next(), await running.end()], [{ line: 1 }, 0]);
});

test(
  "a terminal gets headings and colour, and no control character of a file",
  needs("linux"),
  () =>
    withTree(FILES, (cwd) => {
      const onTerminal = (NO_COLOR) =>
        spawnSync("script", ["-qec", `${COMMAND.join(" ")} rg bell`, "/dev/null"], {
          cwd,
          env: { ...process.env, NO_COLOR, TERM: "xterm" },
          encoding: "utf8",
        }).stdout;
      assert.ok(onTerminal("").includes("\x1b[31mbell"));
      assert.equal(onTerminal("1"), "escape\r\n1:1:[-] bell\\x1b[2J\r\n");
    }),
);
