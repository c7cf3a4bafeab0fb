// The rows and notices that say what a move or deletion did to other files, and what it left.
import type { Site } from "../../graph/moves/moves.ts";
import { shortLineOf } from "../../graph/use.ts";
import { hintNotice, notice } from "../../toolkit/notices.ts";
import type { Page } from "../../toolkit/page.ts";
import type { Notice } from "../../toolkit/types.ts";
import { counted, listedInWords, NameList, printable } from "../../util/strings.ts";
import type { Followed } from "./imports.ts";

/** What needs a decision comes first, so that a full page cuts only what is done. */
const SECTIONS: { kind: Site["kind"]; title: string; maxRows: number }[] = [
  { kind: "left", title: "imports NOT rewritten, to change by hand", maxRows: 100 },
  { kind: "broken", title: "imports that this breaks", maxRows: 100 },
  { kind: "mention", title: "other mentions of the old path, not changed", maxRows: 50 },
  { kind: "rewritten", title: "imports rewritten", maxRows: 20 },
];

/** Adds the sections to the page, as far as they fit, and returns the notices. */
export function addImportRows(followed: Followed, page: Page): Notice[] {
  const notices: Notice[] = [];
  for (const { kind, title, maxRows } of SECTIONS) {
    const all = followed.files.flatMap((file) =>
      file.sites.flatMap((site) => site.kind === kind ? { file, site } : [])
    );
    if (all.length === 0) continue;
    const extent = `${counted(all.length, "line")} in ${counted(new Set(all.map(({ file }) => file)).size, "file")}`;
    const addIfFits = (row: string): boolean => page.fits([row]) && page.add([row]);
    let shown = 0;
    if (addIfFits(`${title} (${extent}):`)) {
      for (const { file: { newPath, lines }, site: { line, at, why } } of all.slice(0, maxRows)) {
        const text = lines[line - 1] ?? "";
        const short = shortLineOf({ text, name: text.slice(at, at + 20) });
        if (!addIfFits(`${printable(newPath)}:${line}:${short}${why ? ` [${why}]` : ""}`)) break;
        shown++;
      }
    }
    const rest = NameList.of(new Set(all.slice(shown).map(({ file }) => file.newPath)));
    const more = `${counted(all.length - shown, "more line")}, in ${rest}`;
    if (rest.count > 0 && !(kind === "rewritten" && addIfFits(`and ${more}`))) {
      notices.push(
        kind === "rewritten" ? hintNotice(`${title}: ${more}`) : notice("limit_reached", `${title}: ${more}`),
      );
    }
    if (kind === "left") notices.push(notice("left_unchanged", `the move is not finished: ${extent} still to change`));
  }
  notices.push(...remarksOn(followed), ...followed.notices);
  const kinds = new Set(followed.files.flatMap(({ sites }) => sites.map(({ kind }) => kind)));
  if (notices.length === 0 && kinds.size === 1 && kinds.has("rewritten")) {
    page.add(["no other mention of the old path was found"]);
  }
  return notices;
}

/** Whether the code may not work until more is done, beyond what a deletion is meant to break. */
export function isUnfinished({ files, unread, parted }: Followed): boolean {
  return unread.length + parted.length > 0 || files.some(({ sites }) => sites.some(({ kind }) => kind === "left"));
}

function remarksOn({ otherLanguages, unread, parted, strayLinks, lackingInit }: Followed): Notice[] {
  const about = (paths: string[], words: (names: NameList) => string): Notice[] =>
    paths.length > 0 ? [notice("left_unchanged", words(NameList.of(paths)))] : [];
  return [
    ...about(
      otherLanguages,
      () =>
        `imports were not rewritten for ${
          listedInWords(otherLanguages)
        }: only the likely ones are listed, so build to check`,
    ),
    ...about(unread, (names) => `imports were not checked in ${names}, which could not be read or parsed`),
    ...about(parted, (names) => `code no longer lies beside its types or its mock: also move ${names}`),
    ...about(strayLinks, (names) => `these links keep their text, and so lead elsewhere now: ${names}`),
    ...lackingInit.length > 0
      ? [hintNotice(`there is no __init__.py in ${NameList.of(lackingInit)}; imports work, but packaging may need one`)]
      : [],
  ];
}
