// What a parser of our own is.
import type { Steps } from "../../util/steps.ts";
import type { Definition, Regions } from "../definition.ts";

export type OwnParser = (
  file: { text: string; lines: string[] },
) => Steps<{ definitions: Definition[]; regions?: Regions }>;
