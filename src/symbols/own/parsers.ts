// The languages that dowse reads with no grammar. Each parser is loaded when a file first needs it.
import type { Steps } from "../../util/steps.ts";
import type { Definition, Regions } from "../definition.ts";

export type OwnParser = (
  file: { text: string; lines: string[] },
) => Steps<{ definitions: Definition[]; regions?: Regions }>;

export interface OwnLanguage {
  /** Extensions, and whole names. */
  files: string;
  load(): Promise<OwnParser>;
}

export const OWN_LANGUAGES: OwnLanguage[] = [
  {
    files: "md markdown mdx",
    async load() {
      const { sectionsOf } = await import("./markdown.ts");
      return function* ({ lines }) {
        yield;
        return { definitions: sectionsOf(lines) };
      };
    },
  },
];
