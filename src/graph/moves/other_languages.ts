// Finds the lines that likely import a moved file in a language whose imports are not rewritten.
import { languageOf } from "../../syntax/languages/registry.ts";
import { groupedBy } from "../../util/groups.ts";
import { areRelated } from "../graph.ts";
import { LOADS } from "../importers.ts";
import { baseNameOf, folderOf } from "../project.ts";
import type { Finding, Importer } from "./finding.ts";
import { parentOf, type Relocation, stemOf } from "./relocation.ts";

/** These have no imports, or have them rewritten. */
const NOT_OTHER = /^(?:markdown|json|toml|yaml|python)$/;
/** A file of such a name is imported by its folder's. */
const STANDS_FOR_FOLDER = /\.go$|(?:^|\/)(?:mod\.rs|init\.lua)$/;
/** Rust's `mod`, and a line in Go's block of imports. */
const ALSO_LOADS = /\bmod\s|^\s*(?:[\w.]+\s+)?"[\w./-]*$/;
const COMMENT = /^\s*(?:\/\/|\/?\*|--|#\s(?!\s*include))/;
const PACKAGE = /^(?:package|namespace)\s+[\w.\\]+/m;

export function isScript(language: string | undefined): boolean {
  return areRelated(language, "typescript");
}

export class OtherLanguages {
  /** The languages of the moved files, without those that are only deleted. */
  readonly movedLanguages = new Set<string>();
  readonly #relocation: Relocation;
  readonly #byWord: Map<string, { word: string; language: string; path: string }[]>;

  constructor(files: string[], relocation: Relocation) {
    this.#relocation = relocation;
    const named = new Map<string, { word: string; language: string; path: string }>();
    for (const path of files) {
      const [language, move] = [languageOf(path, "")?.name, relocation.moveOf(path)];
      if (!move || !language || NOT_OTHER.test(language) || isScript(language)) continue;
      if (move.to !== undefined && move.rewrites) this.movedLanguages.add(language);
      const isInPackage = !move.isFolder && STANDS_FOR_FOLDER.test(path);
      if (isInPackage && path.endsWith(".go") && parentOf(move.to ?? path) === parentOf(path)) continue;
      const word = move.isFolder
        ? baseNameOf(move.from)
        : isInPackage
        ? baseNameOf(folderOf(path))
        : stemOf(baseNameOf(path));
      named.set(`${language} ${word}`, { word, language, path });
    }
    this.#byWord = groupedBy([...named.values()], ({ word }) => word);
  }

  get words(): string[] {
    return [...this.#byWord.keys()];
  }

  *in({ path, newPath, text }: Importer, language: string | undefined): Generator<Finding, void> {
    if (this.#byWord.size === 0 || !language || NOT_OTHER.test(language) || isScript(language)) return;
    const declared = folderOf(path) === folderOf(newPath) ? null : PACKAGE.exec(text);
    // Go's package keeps its name when its whole folder moves.
    if (declared && !(language === "go" && this.#relocation.moveOf(path)?.isFolder)) {
      yield { kind: "left", from: declared.index, to: declared.index + declared[0].length, target: path };
    }
    for (const { 0: word, index: from } of text.matchAll(/[\p{L}\p{N}_-]+/gu)) {
      const target = this.#byWord.get(word)?.find((each) => areRelated(language, each.language))?.path;
      if (target === undefined) continue;
      const start = text.slice(Math.max(0, from - 200), from).replace(/^[^]*\n/, "");
      if (COMMENT.test(start) || !(LOADS.test(start) || (/^(?:go|rust)$/.test(language) && ALSO_LOADS.test(start)))) {
        continue;
      }
      const kind = this.#relocation.placeOf(target) === undefined ? "broken" : "left";
      yield { kind, from, to: from + word.length, target };
    }
  }
}
