// Rewrites of the parsed tree that the engines would otherwise each have to know about.
import { encodeUtf8 } from "../util/bytes.ts";
import { alternate, canBeEmpty, concat, type Look, look, type Node, rewrite } from "./syntax/ast.ts";
import { type CharSet, contains, CR, intersect, LF, MAX_CHAR, PAIRED_CR, subtract } from "./syntax/char_set.ts";

function setNode(set: CharSet, bytes = false): Node {
  return { kind: "set", set, bytes };
}

/** Makes a match unable to leave its line, so that many lines can be searched in one run. */
export function confineToLines(root: Node, crlf: boolean): Node {
  const terminators = crlf ? [LF, LF, CR, CR] : [LF, LF];
  const lineLooks: Partial<Record<Look, Look>> = { textStart: "lineStart", textEnd: crlf ? "crlfEnd" : "lineEnd" };
  const confined = new Map<CharSet, CharSet>();
  return rewrite(root, (node) => {
    if (node.kind === "look") return look(lineLooks[node.look] ?? node.look);
    if (node.kind !== "set" || !(contains(node.set, LF) || (crlf && contains(node.set, CR)))) return node;
    const set = confined.get(node.set) ?? subtract(node.set, terminators);
    confined.set(node.set, set);
    return { ...node, set };
  });
}

/** Lets whatever matches LF match CRLF too, and keeps empty matches out of the middle of one. */
export function pairCrlf(root: Node): Node {
  const crlf = concat([setNode([PAIRED_CR, PAIRED_CR]), setNode([LF, LF])]);
  const paired = rewrite(
    root,
    (node) => node.kind === "set" && contains(node.set, LF) ? alternate([crlf, node]) : node,
  );
  return canBeEmpty(root) ? concat([look("outsideCrlf"), paired]) : paired;
}

const ONE_UNIT = [0, 0x7f, PAIRED_CR, PAIRED_CR];
const MULTI_BYTE_WIDTHS = [[0x80, 0x7ff], [0x800, 0xd7ff], [0xe000, 0xffff], [0x10000, MAX_CHAR]];

export function utf8Of(char: number): number[] {
  return [...encodeUtf8(String.fromCodePoint(char))];
}

/** Encodes characters as UTF-8, for a pattern that also matches single bytes and so must run on bytes throughout. */
export function encodeAsBytes(root: Node): Node {
  const encoded = new Map<CharSet, Node>();
  return rewrite(root, (node) => {
    if (node.kind !== "set" || node.bytes) return node;
    const known = encoded.get(node.set);
    if (known) return known;
    const branches = [setNode(intersect(node.set, ONE_UNIT))];
    for (const width of MULTI_BYTE_WIDTHS) {
      const part = intersect(node.set, width);
      for (let at = 0; at < part.length; at += 2) branches.push(...byteSequences(part[at], part[at + 1]));
    }
    const bytes = alternate(branches);
    encoded.set(node.set, bytes);
    return bytes;
  });
}

/** Splits a range of one UTF-8 width until each piece is a plain product of byte ranges. */
function byteSequences(first: number, last: number): Node[] {
  const splitAfter = (cut: number): Node[] => [...byteSequences(first, cut), ...byteSequences(cut + 1, last)];
  for (const low of [0x3f, 0xfff, 0x3ffff]) {
    if ((first & ~low) === (last & ~low)) continue;
    if ((first & low) !== 0) return splitAfter(first | low);
    if ((last & low) !== low) return splitAfter((last & ~low) - 1);
  }
  const lastBytes = utf8Of(last);
  return [concat(utf8Of(first).map((byte, at) => setNode([byte, lastBytes[at]], true)))];
}

const FEW_BRANCHES = 8;
const MAX_SHARED_CHARS = 6;
const MAX_HEAD_BOUNDS = 8;

/**
 * Turns a long list of words into a trie, so that a step of an engine tries each first letter once.
 * Branches move only past others whose first character is different, which keeps their priority.
 */
export function sharePrefixes(root: Node): Node {
  return rewrite(root, (node) => node.kind === "alternate" ? share(node.nodes, MAX_SHARED_CHARS) : node);
}

function share(branches: Node[], depth: number): Node {
  if (branches.length <= FEW_BRANCHES || depth === 0) return alternate(branches);
  const shared: Node[] = [];
  const groups = new Map<string, { head: Node & { kind: "set" }; tails: Node[] }>();
  const flush = (): void => {
    for (const { head, tails } of groups.values()) shared.push(concat([head, share(tails, depth - 1)]));
    groups.clear();
  };
  for (const branch of branches) {
    const [head, ...tail] = branch.kind === "concat" ? branch.nodes : [branch];
    if (head?.kind !== "set" || head.set.length > MAX_HEAD_BOUNDS) {
      flush();
      shared.push(branch);
      continue;
    }
    const key = head.set.join();
    const group = groups.get(key);
    if (group) {
      group.tails.push(concat(tail));
      continue;
    }
    const full = groups.size > 0xff;
    if (full || [...groups.values()].some((other) => intersect(other.head.set, head.set).length > 0)) flush();
    groups.set(key, { head, tails: [concat(tail)] });
  }
  flush();
  return alternate(shared);
}
