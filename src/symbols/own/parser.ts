// What a parser of our own is.
import type { Steps } from "../../util/steps.ts";
import type { Found } from "../definition.ts";

export type OwnParser = (file: { lines: string[] }) => Steps<Found>;
