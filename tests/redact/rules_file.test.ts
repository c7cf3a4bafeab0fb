import { Buffer } from "node:buffer";
import { type Case, glob, grep, testCases } from "../support/cases.ts";
import { TWO } from "../support/secrets.ts";
import type { Content } from "../support/trees.ts";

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

function hides(name: string, rules: string | Uint8Array): Case {
  return [name, { ...TWO, ".dowse.json": rules }, grep(), { text: "a:1:hit" }];
}

function denies(name: string, rules: Content, ...has: string[]): Case {
  const want = { code: "EDENIED", has: [".dowse.json has a mistake", ...has], lacks: ["quokka", "s3cret"] };
  return [name, { ...TWO, ".dowse.json": rules }, grep(), want];
}

// deno-fmt-ignore
testCases([
  hides("a rules file may hold comments, last commas and numbers in quotes", TYPED),
  hides("a typed rules file may have a BOM and CRLF", `\uFEFF${TYPED.replaceAll("\n", "\r\n")}`),
  hides("a typed rules file may be UTF-16", Buffer.from(`\uFEFF${TYPED.replaceAll("\n", "\r\n")}`, "utf16le")),
  hides("null, and a field of a rule that is not known, are no mistake",
    '{"version": null, "x": null, "hide": [{"path": "a", "y": 1, "spans": null, "lines": [{"start": 2, "end": 2}]}]}'),
  hides("remarks are no mistake, even twice",
    '{"//": 1, "hide": [{"//": "a", "//": "b", "reason": "c", "path": "a", "lines": [{"start": 2, "end": 2}]}]}'),
  ["a path that looks like a number or a comment stays text",
    { "1": "hit\n", "d/e": "hit\n", ".dowse.json": '{"hide": [{"path": "1"}, {"path": "d//e"}]}' }, grep(),
    { status: "no_match" }],
  ["a backslash that JSON takes for an escape still parts a path",
    { "src/test": "hit\n", ".dowse.json": '{"hide": [{"path": "src\\test"}]}' }, grep(), { status: "no_match" }],

  denies("a bad rule is told by its place",
    `{"hide": [\r\n  {"path": "😀", "lines": "quokka"},\r\n${GOOD}]}`, "line 2, column 17, hide[0].lines must be an"),
  denies("so is a bad range", '{"hide": [{"path": "a", "lines": [{"start": "quokka", "end": 1}]}]}',
    "column 36, hide[0].lines[0].start must be a whole number"),
  denies("a missing field is told by the place of its rule",
    `{"hide": [${GOOD},\n{"why": "quokka"}]}`, "line 2, column 1, hide[1].path is missing"),
  denies("lines need a path, even beside a pattern",
    '{"hide": [{"pattern": "quokka", "lines": [{"start": 2, "end": 2}]}]}', "hide[0].path is missing"),
  denies("an unknown field beside hide",
    `{"quokka": 1, "hide": [${GOOD}]}`, "line 1, column 2, there is no such field"),
  denies("a hide that is given twice", `{"hide": [${GOOD}],\n "hide": []}`, "line 2, column 2, hide is given twice"),
  denies("a second path in a rule", '{"hide": [{"path": "quokka", "path": "c"}]}', "path is given twice"),
  denies("a misspelt field of a rule is answered with the right name",
    '{"hide": [{"path": "a", "lines": [{"start": 2, "end": 2}], "span": []}]}', "column 60", "the nearest is spans"),
  denies("a path in a legacy encoding, which would hide nothing",
    Buffer.from(`{"hide": [{"path": "café"}, ${GOOD}]}`, "latin1"), "save the file as UTF-8"),
  denies("a rule that is a number", `{"hide": [${GOOD}, 1]}`, "column 61"),
  denies("a blank path", '{"hide": [" "]}', "not blank"),
  ...["quokka:12", "quokka:1-3 ", "quokka#L2", "quokka: 12", "quokka:L1..L3", "quokka:1, 4 - 6", "quokka:12:"]
.map((path) =>
    denies(`the path ${path}`, JSON.stringify({ hide: [path] }), "column 10", "ends in line numbers")),
  denies("a pattern that does not compile", '{"hide": [{"pattern": "(quokka"}]}', "column 12, hide[0].pattern is not"),
  denies("a \\b that JSON reads as a backspace", '{"hide": [{"pattern": "\\bquokka"}]}', "write \\\\b"),
  denies("a range that runs backwards",
    '{"hide": [{"path": "a", "lines": [{"start": 2, "end": 1}]}]}', "does not end before it starts"),
  denies("broken syntax is told by its place",
    `{"hide": [${GOOD}\n  {"path": "quokka"}]}`, "line 2, column 3, a comma"),
  denies("an empty file", "", "line 1, column 1"),
  denies("a file that is not JSON is not quoted", "\n quokka=1", "line 2, column 2, this is not JSON"),
  denies("a file that is one string is not quoted", '"quokka"', "line 1, column 1, it must be an object"),
  denies("a lone backslash is named", '{"hide": [{"path": "d\\quokka"}]}', "column 20, a string holds a lone \\"),
  denies("a misspelt hide is answered with the right name", `{"hdie": [${GOOD}]}`, "the nearest is hide"),
  denies("the rules of a later version are not guessed at", `{"version": 2, "hide": [${GOOD}]}`, "version must be 1"),
  denies("nesting past the limit is refused", "[".repeat(100_000), "column 251, it nests deeper"),
  denies("a link to nothing", { link: "gone" }, "leads nowhere"),
  ["a mistake in the option hide denies too",
    TWO, grep(), { code: "EDENIED", has: ["the option hide", "hide[0].lines[0].end is missing"] },
    { hide: [{ path: "a", lines: [{ start: 2 }] }] }],
  ["names can still be listed", { ...TWO, ".dowse.json": "{" }, glob("a"), { paths: ["a"] }],
], { slow: false });
