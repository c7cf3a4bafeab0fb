// Reports the syntax errors that a write adds to files that had none.
import { dialectOf, isJsonFile } from "../symbols/json_syntax.ts";
import { MAX_PARSED_BYTES } from "../symbols/loader.ts";
import { hintNotice, notice } from "../toolkit/notices.ts";
import type { Notice } from "../toolkit/types.ts";
import type { Deadline } from "../util/deadline.ts";
import { contentOf } from "../util/encoding.ts";
import { counted, excerpt, NameList } from "../util/strings.ts";
import { isSame, originOf, type Plan } from "./plan.ts";

/** About a second of parsing. */
const MAX_CHECKED_BYTES = 2 << 20;
const MAX_NAMED = 5;

export async function syntaxNotices(plans: Plan[], deadline: Deadline): Promise<Notice[]> {
  const { canCheck, firstErrorLine } = await import("../symbols/syntax_errors.ts");
  const broken: string[] = [];
  let freeBytes = MAX_CHECKED_BYTES;
  const unchecked = new NameList();
  let lacking = 0;
  for (const plan of plans) {
    const [{ real, shown, after }, { before }] = [plan, originOf(plan)];
    if (!after || plan.isImplied || isSame(before, after)) continue;
    const { text } = contentOf(after);
    if (isJsonFile(real)) {
      const errorLineIn = await dialectOf(real, before && contentOf(before).text);
      const line = await errorLineIn?.(text);
      if (line !== undefined) broken.push(`${excerpt(shown)}:${line}`);
      continue;
    }
    if (!await canCheck(real, text, { isNew: !before })) continue;
    if (after.length > Math.min(freeBytes, MAX_PARSED_BYTES)) {
      unchecked.add(shown);
      continue;
    }
    freeBytes -= after.length;
    const line = await firstErrorLine(real, text, deadline);
    if (line === "no grammar") lacking++;
    else if (line === "too slow" || line === "crashed") unchecked.add(shown);
    if (typeof line !== "number" || (before && await firstErrorLine(real, contentOf(before).text, deadline))) continue;
    broken.push(`${excerpt(shown)}:${line}`);
  }
  const more = broken.length > MAX_NAMED ? ` and ${counted(broken.length - MAX_NAMED, "more file")}` : "";
  return [
    ...broken.length > 0
      ? [notice("syntax", `this adds a syntax error at ${broken.slice(0, MAX_NAMED).join(", ")}${more}`)]
      : [],
    ...unchecked.count > 0 ? [hintNotice(`too much to parse, so the syntax of ${unchecked} was not checked`)] : [],
    ...lacking > 0 ? [hintNotice(`with no grammars, the syntax of ${counted(lacking, "file")} was not checked`)] : [],
  ];
}
