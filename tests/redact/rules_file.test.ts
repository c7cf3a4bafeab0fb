import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import fs from "node:fs";
import { test } from "node:test";
import { type Case, grep, testCases } from "../support/cases.ts";
import { PROJECT } from "../support/project.ts";
import { TWO } from "../support/secrets.ts";
import { namesUnder } from "../support/trees.ts";

const TYPED = `// keys
{
  "version": "1",
  "hide": [
    /* the second line */
    { "path": "a", "lines": [{ "start": "2", "end": " 2", },], },
  ],
}
`;
const GOOD = '{"path": "a", "lines": [{"start": 2, "end": 2}]}';
const STRICT = { strictRules: true };

function hides(name: string, rules: string | Uint8Array): Case {
  return [name, { ...TWO, ".dowse.json": rules }, grep(), { text: "a:1:hit" }, STRICT];
}

function hidesDespite(name: string, rules: string | Uint8Array, ...has: string[]): Case {
  const want = { rows: ["a:1:hit"], kinds: ["rules_unreadable"], has: [...has, "the rest is"], lacks: ["quokka"] };
  return [name, { ...TWO, ".dowse.json": rules }, grep(), want];
}

function fails(name: string, rules: string, ...has: string[]): Case {
  const want = { total_matches: 2, kinds: ["rules_unreadable"], has: [...has, "none of its"], lacks: ["quokka"] };
  return [name, { ...TWO, ".dowse.json": rules }, grep(), want];
}

// deno-fmt-ignore
testCases([
  hides("a rules file may hold comments, last commas and numbers in quotes", TYPED),
  hides("a typed rules file may have a BOM and CRLF", `\uFEFF${TYPED.replaceAll("\n", "\r\n")}`),
  hides("a typed rules file may be UTF-16", Buffer.from(`\uFEFF${TYPED.replaceAll("\n", "\r\n")}`, "utf16le")),
  hides("null, and a field of a rule that is not known, are no fault",
    '{"version": null, "x": null, "hide": [{"path": "a", "y": 1, "spans": null, "lines": [{"start": 2, "end": 2}]}]}'),
  ["a path that looks like a number or a comment stays text",
    { "1": "hit\n", "d/e": "hit\n", ".dowse.json": '{"hide": [{"path": "1"}, {"path": "d//e"}]}' }, grep(),
    { status: "no_match" }, STRICT],
  ["a backslash that JSON takes for an escape still parts a path",
    { "src/test": "hit\n", ".dowse.json": '{"hide": [{"path": "src\\test"}]}' }, grep(), { status: "no_match" }],

  hidesDespite("a bad rule leaves the others on, and is told by its place",
    `{"hide": [\r\n  {"path": "😀", "lines": "quokka"},\r\n${GOOD}]}`, "line 2, column 17, hide[0].lines must be an"),
  hidesDespite("a bad range leaves the others of its rule on",
    '{"hide": [{"path": "a", "lines": [{"start": "quokka", "end": 1}, {"start": 2, "end": 2}]}]}',
    "column 36, hide[0].lines[0].start must be a whole number"),
  hidesDespite("a missing field is told by the place of its rule, and further faults are counted",
    `{"hide": [${GOOD},\n{"file": "quokka"}, 1, null]}`, "2, column 1, hide[1].path is missing, and 2 more faults"),
  hidesDespite("an unknown field beside hide leaves the rules on",
    `{"quokka": 1, "hide": [${GOOD}]}`, "line 1, column 2, there is no such field"),
  hidesDespite("a hide that is given twice is a fault, and both lists hold",
    `{"hide": [${GOOD}],\n "hide": [{"path": "quokka"}]}`, "line 2, column 2, hide is given twice"),
  hidesDespite("so do both lists of lines",
    '{"hide": [{"path": "a", "lines": [{"start": 2, "end": 2}], "lines": []}]}', "column 60, lines is given twice"),
  hidesDespite("a second path in a rule is a fault",
    `{"hide": [${GOOD}, {"path": "quokka", "path": "c"}]}`, "path is given twice"),
  hidesDespite("a misspelt field of a rule is answered with the right name",
    '{"hide": [{"path": "a", "lines": [{"start": 2, "end": 2}], "span": []}]}', "column 60", "the nearest is spans"),
  hides("remarks in a rule are no fault, even twice",
    '{"hide": [{"//": "a", "//": "b", "reason": "c", "path": "a", "lines": [{"start": 2, "end": 2}]}]}'),
  hidesDespite("a path in a legacy encoding is a fault, since it would hide nothing",
    Buffer.from(`{"hide": [{"path": "café"}, ${GOOD}]}`, "latin1"), "save the file as UTF-8"),
  ["a bad rule is an error under strictRules",
    { ...TWO, ".dowse.json": `{"hide": [${GOOD}, 1]}` }, grep(), { code: "EBADINPUT", has: ["column 61"] }, STRICT],

  fails("a rule whose only range is bad hides nothing",
    '{"hide": [{"path": "a", "lines": [{"start": 2, "end": 1}]}]}', "does not end before it starts"),
  fails("broken syntax is told by its place", `{"hide": [${GOOD}\n  {"path": "quokka"}]}`, "line 2, column 3, a comma"),
  fails("a file that is not JSON is not quoted", "\n quokka=1", "line 2, column 2, this is not JSON"),
  fails("a file that is one string is not quoted", '"quokka"', "line 1, column 1, it must be an object"),
  fails("a lone backslash is named", '{"hide": [{"path": "d\\quokka"}]}', "column 20, a string holds a lone \\"),
  fails("a misspelt hide is answered with the right name", `{"hdie": [${GOOD}]}`, "the nearest is hide"),
  fails("the rules of a later version are not guessed at", `{"version": 2, "hide": [${GOOD}]}`, "version must be 1"),
  fails("nesting past the limit is refused", "[".repeat(100_000), "column 251, it nests deeper"),
], { slow: false });

test("the parser is imported only by a file that is loaded on demand", () => {
  const files = namesUnder(`${PROJECT}src`).filter((file) => file.endsWith(".ts"));
  const holding = (pattern) => files.filter((file) => pattern.test(fs.readFileSync(`${PROJECT}src/${file}`, "utf8")));
  assert.deepEqual(holding(/from "jsonc-parser"/), ["redact/rules_file.ts"]);
  assert.deepEqual(holding(/from "[./\w]*rules_file\.ts"/), []);
});
