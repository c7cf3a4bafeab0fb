// The prefilters miss nothing, and are really in force.
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { test } from "node:test";
import * as fc from "fast-check";
import { joined, runs } from "../support/arbitraries.ts";
import { KERNELS, RELAXED_KERNELS } from "../support/internals.ts";
import {
  Arena,
  compile,
  compilePattern,
  FAST_PATH_MIXES,
  lineSpansOf,
  pausesOf,
  PLAIN,
  spansOf,
  TEXT_START,
} from "../support/matching.ts";

/** Gives the kernel that was used. */
function assertAgrees(spec, text) {
  const [byLine, whole] = [compilePattern(spec), compilePattern({ ...spec, multiline: true })];
  const wanted = [lineSpansOf(byLine, text, PLAIN), spansOf(whole, text, PLAIN)];
  for (const fast of FAST_PATH_MIXES.slice(0, 3)) {
    assert.deepEqual([lineSpansOf(byLine, text, fast), spansOf(whole, text, fast)], wanted);
  }
  return byLine.prefilter?.kernel;
}

function assertMostlyUsed(kernel, used) {
  assert.ok(used.filter((each) => each === kernel).length > used.length / 3);
}

test("a long list of words finds what the reference engine finds", () => {
  const lists = fc.record({ least: fc.constantFrom(4, 5, 7, 11, 30), wide: fc.constantFrom([], [], ["語"]) }).chain((
    { least, wide },
  ) => fc.array(joined([..."abksAB_1", ...wide], least + 8, least), { minLength: 65, maxLength: 90 }));
  const others = fc.subarray(["q", "zz", "x\\d+y", "(yy|xz)", "^\\d+wordy\\b", "long\\r", "éa"], { maxLength: 2 });
  const spellings = [
    (word) => word,
    (word) => word.toUpperCase(),
    (word) => word.slice(0, -1),
    (word) => word.replace("k", "\u212a").replace("s", "ſ"),
  ];
  const gaps = ["", " ", "\n", "\n", "\r\n", "q\n", "x12y", "\n1wordy ", "long\r\n", "Éa", " ".repeat(250) + "\n"];
  const pieces = fc.array(fc.tuple(fc.nat(), fc.constantFrom(...spellings), fc.constantFrom(...gaps)), {
    maxLength: 12,
    size: "max",
  });
  const specs = fc.record({ ignoreCase: fc.boolean(), word: fc.boolean() });
  const used = [];
  fc.assert(
    fc.property(lists, others, pieces, specs, (words, others, pieces, spec) => {
      const text = pieces.map(([pick, spell, gap]) => spell(words[pick % words.length]) + gap).join("");
      used.push(assertAgrees({ ...spec, patterns: [...words, ...others] }, text));
    }),
    runs(120),
  );
  assertMostlyUsed("findWords", used);
});

test("a word of a long list is found at every distance from the start, as is a short one", () => {
  const words = Array.from({ length: 100 }, (_, at) => `name_${at}_of_many`);
  const pattern = compilePattern({ patterns: [...words, "fifth", "zq"] });
  assert.equal(pattern.prefilter?.kernel, "findWords");
  for (const word of [words[7], "fifth", "zq"]) {
    for (let at = 0; at < 800; at++) {
      assert.deepEqual(lineSpansOf(pattern, "\n".repeat(at) + word), [[at, at + word.length]]);
    }
  }
});

test("a counted repeat finds what the reference engine finds", () => {
  const classes = fc.constantFrom("\\w", "[a-z]", "\\pL", ".", "[\\w\\s]", "[a\\r]", "(?-u:[^ ])", "(?:a|é)", "é");
  const forms = fc.constantFrom("C{N}", "C{N,}", "^C{N}$", "\\bC{N}?", "(C{N}|\\d{N})", "(?:C{N} ?){2}", "(C{N})? ");
  const counts = fc.constantFrom(16, 17, 31, 33, 63, 64, 65, 128, 130);
  const stretch = fc.tuple(
    fc.constantFrom("a", "a", "é", "1", "aZ", "😀"),
    fc.oneof(fc.integer({ min: -2, max: 1 }), fc.integer({ min: -130, max: 70 })),
    fc.constantFrom("", " ", "-", "\n", "\n", "\r\n", "\r"),
  );
  const used = [];
  fc.assert(
    fc.property(classes, forms, counts, fc.array(stretch, { maxLength: 6 }), (members, form, count, stretches) => {
      const text = stretches.map(([char, more, end]) => char.repeat(Math.max(0, count + more)) + end).join("");
      used.push(assertAgrees({ patterns: [form.replaceAll("N", String(count)).replace("C", members)] }, text));
    }),
    runs(300),
  );
  assertMostlyUsed("findRun", used);
});

test("a run of just the length is found wherever it lies in a block", () => {
  for (const count of [16, 63, 64, 65, 200]) {
    const pattern = compile(`\\w{${count}}`);
    assert.equal(pattern.prefilter?.kernel, "findRun");
    for (let at = 0; at < 130; at++) {
      assert.deepEqual(lineSpansOf(pattern, "\n".repeat(at) + "a".repeat(count)), [[at, at + count]]);
    }
  }
});

test("a literal is found at every distance, among near misses, by each kernel for few literals", () => {
  const cases = [
    ["needle", "needle", "findPair"],
    ["(?i)needles", "NEEDLEſ", "findPair"],
    ["quick_one|jumbo_two|lazy_three", "jumbo_two", "findLowNibbles"],
    ["QX|ZJ|KV", "ZJ", "findNibbles"],
  ];
  for (const [source, word, kernel] of cases) {
    const pattern = compile(source);
    assert.equal(pattern.prefilter?.kernel, kernel);
    for (let at = 0; at < 420; at++) {
      for (const filler of [" ", `${word.slice(0, -1)} `]) {
        const text = `${filler.repeat(at).slice(0, at)}\n${word}`;
        assert.deepEqual(lineSpansOf(pattern, text), [[at + 1, Buffer.byteLength(text)]]);
      }
    }
  }
});

test("the relaxed kernels are used where they compile, and find what the plain ones find", () => {
  const [plain, relaxed] = [KERNELS, RELAXED_KERNELS].map((text) => Buffer.from(text, "base64"));
  const own = Arena.take();
  assert.equal(own.isRelaxed, WebAssembly.validate(relaxed));
  const other = new WebAssembly.Instance(new WebAssembly.Module(plain)).exports;
  const patterns = fc.constantFrom("quick_one|jumbo_two|lazy_three", "QX|ZJ|KV", "\\w{20}");
  const pieces = ["quick_one", "jumbo_tw", "o", "QX", "Z", "é", "\xff", " ", "\n", "w".repeat(9)];
  fc.assert(
    fc.property(patterns, joined(pieces, 40), (pattern, text) => {
      const { kernel, tables } = compile(pattern).prefilter;
      const found = [own.kernels, other].map((kernels) => {
        const bytes = Buffer.from(kernels.memory.buffer).fill(0, TEXT_START, TEXT_START + 2000);
        bytes.set(tables);
        return kernels[kernel](TEXT_START, TEXT_START + bytes.write(text, TEXT_START));
      });
      assert.equal(found[0], found[1]);
    }),
    runs(400),
  );
});

const LINES = "some words_of_hay, and name_12_of_few\n".repeat(20_000);
const NAMES = Array.from({ length: 1000 }, (_, at) => `name_${at}_of_many`).join("|");

for (
  const [name, pattern] of [
    ["a long list of words", NAMES],
    ["a case-blind list", `(?i)${NAMES}|asks`],
    ["a list inside a pattern", `\\b(${NAMES})\\w*`],
    ["a counted repeat", "\\w{15}"],
  ]
) {
  test(`${name} spares the engines the lines that come close`, () => {
    assert.equal(pausesOf(pattern, LINES), 0);
    assert.ok(pausesOf(pattern, LINES, { prefilter: false }) > 4);
  });
}
