// The names of a definition, from the text that spells them.
import { placeAfter } from "../../util/strings.ts";
import { MAX_NAME_CHARS, type Span } from "../facts.ts";

/** A qualified name with type arguments may be longer than any one name. */
const MAX_WRITTEN_CHARS = 1000;

export interface Naming {
  names: string[];
  /** Starts and ends by turns. The last are those of its own name. */
  nameSpans: number[];
}

export function shortened(name: string): string {
  return name.length <= MAX_NAME_CHARS ? name : name.slice(0, placeAfter(name, MAX_NAME_CHARS));
}

/** A title, or a name in quotes, is one name whatever it holds. */
export function titleIn(text: string, { from, to }: Span): Naming {
  const quotes = Number(/["'`]/.test(text[from]) && text[to - 1] === text[from] && to - from > 1);
  const written = text.slice(from + quotes, Math.min(to - quotes, from + MAX_WRITTEN_CHARS));
  const name = shortened(written.toWellFormed().replace(/\s+/g, " ").trim());
  return { names: name ? [name] : [], nameSpans: [from + quotes, to - quotes] };
}

/** `List<T>::push` gives `List` and `push`. Of words side by side, as after a macro, the last is the name. */
export function namesIn(text: string, span: Span): Naming {
  const { from, to } = span;
  const written = text.slice(from, Math.min(to, from + MAX_WRITTEN_CHARS));
  if (/^[\w$]+$/.test(written)) return { names: [shortened(written)], nameSpans: [from, to] };
  if (/^["'`]/.test(written)) return titleIn(text, span);
  const operatorAt = written.search(/\boperator\b/);
  // The name of a conversion comes with its parameters.
  const operator = operatorAt < 0 ? "" : written.slice(operatorAt).replace(/(?<=\w\s+\w[^(]*?)\s*\([^]*/, "");
  const path = withoutTypeArguments(operatorAt < 0 ? written : written.slice(0, operatorAt));
  const parts = [...path.split("::").map((name) => name.trim().replace(/^[\w\s*]+[\s*](?=\w+$)/, "")), operator];
  const own = parts.findLast(Boolean) ?? "";
  const ownFrom = from + (operator ? operatorAt : path.lastIndexOf(own));
  return {
    names: parts.filter(Boolean).map((name) => shortened(name.toWellFormed().replace(/\s+/g, " "))),
    nameSpans: [...ownFrom > from ? [from, ownFrom] : [], ownFrom, ownFrom + own.length],
  };
}

/** Blanks them, so that offsets stay. Each round takes the innermost ones. */
function withoutTypeArguments(path: string): string {
  const bare = path.replace(/(?<!^)<[^<>]*>(?=\s*(?:::|[>,()]|$))/g, ({ length }) => " ".repeat(length));
  return bare === path ? path : withoutTypeArguments(bare);
}
