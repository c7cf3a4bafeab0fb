// Compares the matches and rewrites of a syntax pattern with those of ast-grep, which is on PATH or in DOWSE_AST_GREP.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import process from "node:process";
import { openWorkspace, type Workspace } from "../../mod.ts";
import { CodeFinder } from "../../src/syntax/patterns/finder.ts";
import { parseReplacement, Rewriter } from "../../src/syntax/patterns/rewrite.ts";
import { Deadline } from "../../src/util/deadline.ts";

export const AST_GREP: string = process.env.DOWSE_AST_GREP ?? "ast-grep";

/** `context` is for a fragment that ast-grep cannot parse alone: code in which `…` is the pattern, and its node. */
export type Trial = [pattern: string, replacement: string, context?: [code: string, selector: string]];

export interface Difference {
  place: string;
  cause: string;
  ours?: string;
  theirs?: string;
}

interface Found {
  line: number;
  text: string;
  /** The node's text after the rewrite. Undefined if dowse leaves it. */
  rewritten: string | undefined;
  isInMacro?: boolean;
}

export const UNEXPLAINED = "unexplained";

const LANGUAGES: Record<string, string> = { ts: "typescript", py: "python", go: "go", java: "java", rs: "rust" };

/** By path and span. */
function theirMatches(root: string, extension: string, [pattern, fix, context]: Trial): Map<string, Found> {
  const rule = {
    pattern: context ? { context: context[0].replace("…", () => pattern), selector: context[1] } : pattern,
  };
  const rules = JSON.stringify({ id: "trial", language: LANGUAGES[extension], rule, fix });
  const args = ["scan", "--inline-rules", rules, "--json=stream", "--globs", `*.${extension}`, "."];
  const { stdout, stderr, status, error } = spawnSync(AST_GREP, args, {
    cwd: root,
    encoding: "utf8",
    maxBuffer: 2 ** 30,
  });
  if (status !== 0) throw error ?? new Error(stderr);
  return new Map(
    stdout.split("\n").filter(Boolean).map((row) => {
      const { file, text, replacement, range: { byteOffset, start } } = JSON.parse(row);
      const key = `${file.replace(/^\.\//, "")} ${byteOffset.start} ${byteOffset.end}`;
      return [key, { line: start.line + 1, text, rewritten: replacement }];
    }),
  );
}

/** A search gives lines, so the spans come from the finder, which must agree with it on those. */
async function ourMatches(workspace: Workspace, root: string, extension: string, [pattern, replacement]: Trial) {
  const answer = await workspace.grep({ pattern, syntax: true, glob: `*.${extension}`, limit: 0, hints: false });
  const finder = new CodeFinder({ patterns: [pattern], maxChars: Infinity });
  const deadline = new Deadline([], Infinity);
  const matches = new Map<string, Found>();
  const lines = new Set<string>();
  for (const { path } of answer.files) {
    const text = fs.readFileSync(`${root}/${path}`, "utf8");
    const { matches: own, tree } = (await deadline.run(finder.find(path, text, text)))!;
    const rewriter = new Rewriter(tree!, parseReplacement(replacement, [pattern]));
    const macros = tree!.types.flatMap((_, node) => tree!.typeOf(node) === "token_tree" ? tree!.spanOf(node) : []);
    for (const match of own) {
      const { from, to, text: written } = rewriter.rewrite(match);
      const [start, end] = [match.from, match.to].map((at) => new TextEncoder().encode(text.slice(0, at)).length);
      const line = text.slice(0, match.from).split("\n").length;
      lines.add(`${path}:${line}`);
      matches.set(`${path} ${start} ${end}`, {
        line,
        text: text.slice(match.from, match.to),
        rewritten: rewriter.wouldLoseCode(match)
          ? undefined
          : text.slice(match.from, from) + written + text.slice(to, match.to),
        isInMacro: macros.some((macro) => macro.from < match.to && match.from < macro.to),
      });
    }
  }
  const shown = answer.matches.map(({ path, line }) => `${path}:${line}`);
  if (shown.join() !== [...lines].join()) throw new Error(`the search and the finder differ on ${pattern}`);
  const isNamed = async (path: string, line: number): Promise<boolean> => {
    const { notices } = await workspace.grep({ pattern, syntax: true, path, line_range: `${line}-${line}` });
    return notices.some(({ kind }) => kind === "skipped");
  };
  return { matches, isNamed };
}

function causeOfRewrite({ text, rewritten: ours }: Found, theirs: string): string {
  const without = (code: string, layout: RegExp): string => code.replace(layout, "");
  if (ours === undefined) return "dowse leaves and names a match whose rewrite would lose code";
  if (without(ours, /^[ \t]+$/gm) === without(theirs, /^[ \t]+$/gm)) return "ast-grep indents empty lines";
  const [bare, theirBare] = [ours, theirs].map((code) => without(code, /\s/g));
  if (bare !== theirBare) {
    return bare.includes(theirBare) ? "ast-grep drops what the pattern does not spell" : UNEXPLAINED;
  }
  if (ours.split("\n").length > theirs.split("\n").length) return "ast-grep writes code into a line comment";
  if (/\n\t/.test(ours)) return "ast-grep does not take tabs for indentation";
  return /["`]/.test(text) ? "ast-grep indents the lines of a string" : UNEXPLAINED;
}

export async function compareWithAstGrep(
  root: string,
  extension: string,
  trial: Trial,
): Promise<{ same: number; differences: Difference[] }> {
  const theirs = theirMatches(root, extension, trial);
  await using workspace = openWorkspace({ root, maxBytes: 0 });
  const { matches: ours, isNamed } = await ourMatches(workspace, root, extension, trial);
  const differences: Difference[] = [];
  let same = 0;
  for (const key of new Set([...ours.keys(), ...theirs.keys()])) {
    const [our, their] = [ours.get(key), theirs.get(key)];
    const [path, line] = [key.replace(/ \d+ \d+$/, ""), (our ?? their)!.line];
    let cause = UNEXPLAINED;
    if (our && their && our.rewritten === their.rewritten) {
      same++;
      continue;
    }
    if (our && their) cause = causeOfRewrite(our, their.rewritten!);
    else if (our?.isInMacro) cause = "dowse parses the arguments of Rust's macros";
    else if (our && /(\$[A-Z]+)\b.*\1\b/.test(trial[0]) && extension === "go") {
      cause = "ast-grep does not find a repeated name equal to a list of that one expression";
    } else if (their && await isNamed(path, line)) cause = "dowse names a match in code that did not parse";
    differences.push({ place: `${path}:${line}`, cause, ours: our?.rewritten, theirs: their?.rewritten });
  }
  return { same, differences };
}
