// Finds the imports of a JavaScript or TypeScript file that a move affects.
import { isRelative } from "../dialects/node_modules.ts";
import type { Unit } from "../unit.ts";
import { commentUpTo, type Finding, type Importer, isInCode } from "./finding.ts";
import type { Mentions } from "./mentions.ts";
import type { Respelled, Specifiers } from "./specifiers.ts";

const GAP = String.raw`(?:\s|/\*(?:[^*]|\*(?!/)){0,300}\*/|//[^\n]{0,300}\n){0,300}`;
const ARGUMENTS = String.raw`(?:<(?:[^()\n;]|\([^()\n]{0,300}\)){1,300}?>)?\s{0,20}\(${GAP}`;
const LITERAL = String.raw`(?<quote>["'\x60])(?<written>(?:(?!\k<quote>)[^\\\n]|\\["'\x60]){1,1000})\k<quote>`;
const MOCK = String
  .raw`(?:jest|vi|vitest)\s{0,40}\.(?:\w{0,20}[mM]ock\w{0,20}|requireActual|importActual)|mock\.module`;

/** A match is only the keyword, since the type argument of one import may hold another. */
function form(keyword: string, before: string, after = ""): RegExp {
  return new RegExp(`(?:${keyword})(?=${before}${LITERAL}${after})`, "dg");
}

/** A `module` is resolved, a `path` is taken as it is written, and a `pattern` stands for many files. */
const FORMS: [kind: "module" | "path" | "pattern", RegExp][] = [
  ["module", form(String.raw`\b(?:from|import|declare\s+module)`, GAP)],
  [
    "module",
    form(
      String.raw`\b(?:import(?:\.meta\.resolve)?|require(?:\.resolve)?|${MOCK})`,
      ARGUMENTS,
      String.raw`(?<joined>\s{0,40}\+)?`,
    ),
  ],
  ["path", form(String.raw`\bnew\s+URL`, ARGUMENTS, String.raw`\s{0,40},\s{0,40}import\.meta\.url`)],
  ["path", form("<reference", String.raw`\s+path\s*=\s*`)],
  ["pattern", form(String.raw`\b(?:import\.meta\.glob|require\.context)`, String.raw`${ARGUMENTS}\[?${GAP}`)],
];
const COMPONENT_SOURCE = form(String.raw`\ssrc`, "=");

/** The lines of imports that may mean a moved file without spelling any of its names, as a pattern for a search. */
export const UNNAMED_IMPORTS: string = String.raw`["'\x60]\.\.?/[^"'\x60]*(?:\$\{|\*|["']\s*\+)|require\.context`;

interface Found extends Finding {
  keywordAt: number;
  /** It stands in a component's markup, which counts as a string. */
  isMarkup: boolean;
}

/** Goes by the text alone, so that a file with nothing to change is never parsed. Pass the result to `confirmed`. */
export async function likelyImports(importer: Importer, specifiers: Specifiers, mentions: Mentions): Promise<Found[]> {
  const { path, text } = importer;
  const found: Found[] = [];
  const forms = /\.(?:vue|svelte)$/.test(path) ? [...FORMS, ["path", COMPONENT_SOURCE] as const] : FORMS;
  for (const [kind, pattern] of forms) {
    for (const match of text.matchAll(pattern)) {
      const { quote, written, joined } = match.groups ?? {};
      const [from, to] = match.indices?.groups?.written ?? [0, 0];
      const isMarkup = pattern === COMPONENT_SOURCE;
      const hole = written.search(kind === "pattern" ? /[*{[]|\$\{/ : quote === "`" || isMarkup ? /\$?\{/ : /$^/);
      // A query, as in `./icon.svg?raw`, stays.
      const known = written.slice(0, hole >= 0 ? hole : written.search(/\?|(?<=\.\w+)#|$/));
      const specifier = known.replace(/\\(.)/g, "$1");
      let respelled: Respelled | undefined;
      if (hole >= 0 || joined || kind === "pattern") {
        const start = kind === "pattern" && hole < 0 && !/[^./]\.\w+$|\/$/.test(specifier)
          ? `${specifier}/`
          : specifier;
        respelled = isRelative(start) && start.includes("/") ? specifiers.ofStart(start, importer) : undefined;
        if (respelled?.text && start !== specifier) respelled = { ...respelled, text: respelled.text.slice(0, -1) };
      } else if (kind === "module") respelled = await specifiers.ofModule(specifier, importer);
      else if (isMarkup ? isRelative(specifier) : !/^(?:\/|\w+:|$)/.test(specifier)) {
        // In `new URL(".", import.meta.url)`, the file asks for its own folder.
        respelled = /^\.\/?$/.test(specifier) || importer.isFresh(specifier)
          ? { kind: "sound" }
          : specifiers.ofPath(specifier, importer);
      }
      if (!respelled && kind !== "path" && specifier.includes("/") && mentions.namesOldPath(specifier, importer)) {
        respelled = { kind: "left", why: "it is not known what its start stands for" };
      }
      if (!respelled) continue;
      const edits = respelled.text === undefined
        ? undefined
        : [{ from, to: from + known.length, text: respelled.text.replaceAll(quote, `\\${quote}`) }];
      found.push({ ...respelled, from, to, edits, keywordAt: match.index, isMarkup });
    }
  }
  return found;
}

/** Drops what only looks like an import, in a string or a comment. */
export function confirmed(found: Found[], unit: Unit): Finding[] {
  const { text } = unit.symbols;
  return found.filter(({ kind, keywordAt, isMarkup }) => {
    const comment = commentUpTo(unit, keywordAt);
    if (kind === "sound") return true;
    if (text.startsWith("<reference", keywordAt)) return /^\/\/\/\s*$/.test(comment ?? "");
    if (comment === undefined) return isMarkup || isInCode(unit, keywordAt);
    // JSDoc imports types by `{import("./a").T}` and by `@import {T} from "./a"`.
    const tag = text.startsWith("from", keywordAt) ? /@import\s[^@]*$/ : /@\w+\s*\{[^@]*$/;
    return comment.startsWith("/**") && tag.test(comment.slice(-2000));
  });
}
