// Components of Vue and Svelte, which are read as TypeScript: their scripts, and the expressions in their markup.
import type { GrammarLanguage } from "../../language.ts";
import { TSX, TYPESCRIPT } from "../javascript/language.ts";
import { maskMarkup } from "./markup.ts";

export const VUE: GrammarLanguage = { ...TYPESCRIPT, maskFile: (text) => maskMarkup(text, "vue") };
export const VUE_WITH_JSX: GrammarLanguage = { ...TSX, maskFile: VUE.maskFile };
export const SVELTE: GrammarLanguage = { ...TYPESCRIPT, maskFile: (text) => maskMarkup(text, "svelte") };
