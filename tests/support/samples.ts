// Files that the tests of several folders search.
import { Buffer } from "node:buffer";
import { hits, numbered } from "./trees.ts";

export const CLIENT = { "a.ts": "class Client {\n  timeout() {\n    return hit;\n  }\n}\nfunction timeout() {}\n" };

export const NINE = { a: "hit\n".repeat(9) };

const HAY = Object.fromEntries(numbered(40).map((name, at) => [`d${at % 4}/${name}`, `plain hay ${name}\n`]));

/** 41 files in 5 folders. */
export const HAYSTACK = { ...HAY, "d0/z": "a needle\n" };

export const SOURCES = hits("a.ts", "b.js", "src/c.ts", "src/d/e.ts", "src/d/f.test.ts", "lib/src/g.ts");

/** The text as a file in UTF-16, with a BOM. */
export const utf16 = (text) => Buffer.from(`\uFEFF${text}`, "utf16le");
