// `callers`: the users that a change can break, and the tests that reach it.
import type { CodeGraph } from "../../graph/graph.ts";
import { deeperLevels } from "../../graph/levels.ts";
import { type Subject, subjectOf } from "../../graph/subject.ts";
import { isDeclaration, isTest, shortLineOf, type Use } from "../../graph/use.ts";
import { UseFinder } from "../../graph/uses.ts";
import { Unit } from "../../graph/unit.ts";
import type { Definition } from "../../symbols/definition.ts";
import { languageOf } from "../../syntax/languages/registry.ts";
import { WorkspaceGraph } from "../../toolkit/code_graph.ts";
import type { Context } from "../../toolkit/context.ts";
import { notice } from "../../toolkit/notices.ts";
import { Page } from "../../toolkit/page.ts";
import type { Notice } from "../../toolkit/types.ts";
import { groupedBy } from "../../util/groups.ts";
import { counted, excerpt, NameList, printable } from "../../util/strings.ts";
import { type Entry, nameOf } from "./entries.ts";
import { defaultImportsOf, type LostExport, lostExportsOf } from "./exports.ts";
import type { Node } from "./pairing.ts";
import type { ChangeUser } from "./types.ts";

const MAX_SUBJECTS = 30;
const MAX_TEST_DEPTH = 3;
/** Of each level on the way from one definition to its tests. */
const MAX_FOLLOWED = 20;
const MAX_SHOWN_USES = 12;
/** The users of a new body are only named, unless they are so few. */
const FEW_USES = 3;
const MAX_SHOWN_TESTS = 8;
const NO_CODE = /^(markdown|json|yaml|toml)/;

export interface Users {
  name: string;
  fate: typeof FATES[number];
  /** What to say if no use is found. Undefined if that is not worth a word. */
  ifUnused: typeof UNUSED[number] | undefined;
  uses: Use[];
  tests: { use: Use; depth: number }[];
}

export interface ShownUsers {
  rows: string[];
  callers: ChangeUser[];
  notices: Notice[];
}

interface Wanted extends Pick<Users, "fate"> {
  node: Node;
  /** The name under which the node's file offered something, if that is sought and not the node. */
  exported?: string;
}

const UNUSED = ["no users", "users not known"] as const;
/** Code uses these without spelling them. */
const UNSPELLED_NAME = /^(default|constructor|__\w+__|operator\b.*|[^\p{L}_$#].*)$/u;

/** In the order in which they matter. */
const FATES = ["gone", "new head", "moved", "new body"] as const;

function wantedOf({ old, now, hunks }: Entry): Wanted[] {
  if (!old) return [];
  const hasLeft = now !== undefined && now.sheet.path !== old.sheet.path;
  if (!old.definition) {
    return hasLeft
      ? old.children.filter(({ twin, fate }) => twin && !fate).map((node) => ({ node, fate: "moved" }))
      : [];
  }
  if (!now?.definition || now.fate === "renamed") return [{ node: old, fate: "gone" }];
  const hasNewOwner = now.fate === "moved" && old.parent?.twin !== now.parent;
  const wanted: Wanted[] = hasNewOwner ? [{ node: old, fate: "moved" }] : [];
  const touchesHead = ({ start, body, end }: Definition, side: "removed" | "added"): boolean =>
    hunks.some((hunk) => hunk[side].some((line) => line >= start.line && line <= (body ?? end).line));
  // Signatures alone do not tell, since the rules may hide more of one side.
  const isSameHead = !(touchesHead(old.definition, "removed") || touchesHead(now.definition, "added")) ||
    old.sheet.symbols?.signatureOf(old.definition) === now.sheet.symbols?.signatureOf(now.definition);
  return hunks.length > 0 ? [...wanted, { node: now, fate: isSameHead ? "new body" : "new head" }] : wanted;
}

function wantedIn(entries: Entry[]): Wanted[] {
  return entries.flatMap(wantedOf).filter(({ node: { definition, sheet } }) =>
    definition && !/^(test|impl|heading)$/.test(definition.kind) && !sheet.symbols?.hasHiddenName(definition) &&
    !NO_CODE.test(languageOf(sheet.path, sheet.lines[0])?.name ?? "")
  );
}

/** The definition no longer exists under its name in its old place. */
function isVacated({ fate }: Pick<Users, "fate">): boolean {
  return fate === "gone" || fate === "moved";
}

/** Whether a name that leads to no definition may have meant this one, and not a library's or an object's member. */
async function mayHaveMeant(graph: CodeGraph, { place, at, name }: Use, { node, exported }: Wanted): Promise<boolean> {
  const { definition, sheet } = node;
  const resolver = place && await graph.resolverOf(place.unit);
  const [[id, reference] = []] = place?.unit.references(([, , offset]) => offset === at) ?? [];
  if (!place || !resolver || !reference || id === undefined) return name !== "default";
  const term = place.unit.terms[id];
  const isMember = term[0] === "member";
  const values =
    await (term[0] === "member" ? resolver.evaluate(place.unit, term[3]) : resolver.meaningsOf(place.unit, id));
  // A module that is gone passes for a library of its name.
  const ownNames = sheet.path.replace(/\.\w+$/, "").split("/").slice(-2);
  const isTopLevel = exported !== undefined ||
    (!definition?.parent && !definition?.receiver && definition?.names.length === 1);
  return values.length === 0 || values.some((value) => {
    if (value.is === "foreign") {
      return value.origin === "" ? !isMember : value.origin.split(/[/.:]/).some((name) => ownNames.includes(name));
    }
    if (!isMember || !isTopLevel) return true;
    return value.is === "module" || (value.is === "unknown" && value.mayBeModule);
  });
}

/** A definition that is gone binds nothing, so its uses are the places whose name now leads nowhere. */
function goneSubjectOf({ sheet: { path, symbols, lines }, definition }: Node): Subject | undefined {
  if (!symbols || !definition) return undefined;
  return {
    key: `gone:${path}:${definition.start.line}`,
    unit: new Unit(path, languageOf(path, lines[0])?.name ?? "", symbols),
    // The finder would rule out `module.name` for a function. `mayHaveMeant` decides that.
    symbol: { ...symbols.describe(definition), ...definition.kind === "function" && { kind: "variable" } },
    definitions: [],
    offsets: [],
    targets: [{ name: definition.names[definition.names.length - 1], bounds: [] }],
  };
}

function subjectOfExport({ unit, name }: LostExport): Subject {
  const symbol = { name, kind: "variable", start_line: 1, end_line: 1 } as const;
  return {
    key: `export:${unit.path}:${name}`,
    unit,
    symbol,
    definitions: [],
    offsets: [],
    targets: [{ name, bounds: [] }],
  };
}

export async function findUsers(
  entries: Entry[],
  { before, after: context }: Record<"before" | "after", Context>,
): Promise<{ users: Users[]; notices: Notice[] }> {
  const workspace = new WorkspaceGraph(context);
  const { graph } = workspace;
  const finder = new UseFinder(graph, { keepsPlaces: true });
  const sought: (Wanted & { subject: Subject })[] = [];
  const left: string[] = [];
  const definitions = wantedIn(entries).sort((a, b) => FATES.indexOf(a.fate) - FATES.indexOf(b.fate));
  const keyOf = ({ sheet }: Node, name: string | null): string => `${sheet.path}:${name}`;
  const vacated = new Set(definitions.filter(isVacated).map(({ node }) => keyOf(node, nameOf(node))));
  for (const lost of await lostExportsOf(entries, new WorkspaceGraph(before).graph, graph)) {
    const { node, name } = lost;
    if (name !== "default" && vacated.has(keyOf(node, name))) continue;
    if (name === "*" || sought.length >= MAX_SUBJECTS) left.push(keyOf(node, name));
    else sought.push({ node, fate: "gone", exported: name, subject: subjectOfExport(lost) });
  }
  for (const wanted of definitions) {
    const isSought = ({ node, exported }: Wanted): boolean =>
      keyOf(node, exported ?? null) === keyOf(wanted.node, nameOf(wanted.node));
    if (isVacated(wanted) && sought.some(isSought)) continue;
    const { sheet: { path, symbols }, definition } = wanted.node;
    const gone = goneSubjectOf(wanted.node);
    if (!gone || !symbols || !definition || (wanted.fate !== "gone" && isTest(gone.unit, definition))) continue;
    const hasRoom = sought.length < MAX_SUBJECTS;
    const [unit] = hasRoom && !isVacated(wanted) ? await graph.project.units([path], "whole") : [];
    const same = unit?.symbols.definitions[symbols.definitions.indexOf(definition)];
    const subject = isVacated(wanted) ? gone : unit && same && await subjectOf(graph, unit, [same]);
    if (!hasRoom || !subject) left.push(gone.symbol.name);
    else if (sought.every((each) => each.subject.key !== subject.key)) sought.push({ ...wanted, subject });
  }
  const findings = await finder.find(sought.map(({ subject }) => subject));
  const users: Users[] = [];
  const cutShort: string[] = [];
  for (const [at, { node, subject, fate, exported }] of sought.entries()) {
    const isGone = isVacated({ fate });
    const isAmbiguous = exported !== undefined ||
      sought.some((other) => other.node.sheet.path !== node.sheet.path && nameOf(other.node) === nameOf(node));
    const name = `${isAmbiguous ? `${node.sheet.path}:` : ""}${exported ?? nameOf(node)}`;
    // Exports come first. One that is still used may have been this definition under another name.
    const mayBeUsed = UNSPELLED_NAME.test(subject.symbol.name.split("/").at(-1) ?? "") ||
      // A constructor may have the name of its class.
      (isGone && node.definition?.parent?.names.at(-1) === node.definition?.names.at(-1) && !exported) ||
      (fate !== "new body" &&
        users.some((other, each) =>
          sought[each].exported && sought[each].node.sheet.path === node.sheet.path && hasAny(other)
        ));
    const all = exported === "default" ? await defaultImportsOf(subject.unit, graph) : [];
    for (const use of findings[at].uses) {
      if (
        isGone
          ? await mayHaveMeant(graph, use, sought[at])
          : use.kind !== "import" && (fate === "new head" || !isDeclaration(use))
      ) all.push(use);
    }
    const options = { graph, finder, maxDepth: MAX_TEST_DEPTH, maxFollowed: MAX_FOLLOWED };
    const isFollowed = ({ doubt, isInTest }: Use): boolean => isInTest || isGone || !doubt;
    const deeper = await deeperLevels(subject, all.filter(isFollowed), { ...options, isWanted: ({ doubt }) => !doubt });
    if (deeper.dropped.length > 0) cutShort.push(name);
    const isListed = ({ isInTest }: Use): boolean => isGone || !isInTest;
    const tests = [...all.filter((use) => !isListed(use)).map((use) => ({ use, depth: 1 })), ...deeper.entries];
    users.push({
      name,
      fate,
      ifUnused: fate === "moved" || exported ? undefined : UNUSED[Number(mayBeUsed)],
      uses: distinct(all.filter(isListed), ({ path, line }) => `${path}:${line}`)
        .sort((a, b) => Number(!isGone && !!a.doubt) - Number(!isGone && !!b.doubt)),
      tests: distinct(tests.filter(({ use }) => use.isInTest), ({ use }) => `${use.path}:${use.symbol?.name}`),
    });
  }
  const notices = workspace.notices("a user in a file it did not reach is not here", {
    found: users.every((each) => hasAny(each) || !each.ifUnused),
  });
  const { reason } = context.deadline;
  if (reason) notices.push(notice(reason, "stopped before all users were found: give path, or raise timeout_ms"));
  if (left.length > 0) notices.push(notice("limit_reached", `no users of ${NameList.of(left)} were sought: give path`));
  if (cutShort.length > 0) {
    notices.push(notice("limit_reached", `more tests may reach ${NameList.of(cutShort)}: use references with depth`));
  }
  return { users: reason ? users.filter(hasAny) : users, notices };
}

function hasAny({ uses, tests }: Users): boolean {
  return uses.length + tests.length > 0;
}

function distinct<Item>(items: Item[], keyOf: (item: Item) => string): Item[] {
  return Array.from(groupedBy(items, keyOf).values(), ([first]) => first);
}

export function layOutUsers(all: Users[], maxBytes: number): ShownUsers {
  const page = new Page(maxBytes);
  const callers: ChangeUser[] = [];
  const cut: string[] = [];
  for (const users of all.filter(hasAny)) {
    const [uses, tests] = [
      users.uses.slice(0, MAX_SHOWN_USES * (isVacated(users) ? 3 : 1)),
      users.tests.slice(0, MAX_SHOWN_TESTS),
    ];
    const more = users.uses.length - uses.length + users.tests.length - tests.length;
    const isShown = page.add(rowsOf({ ...users, uses, tests }, users));
    if (!isShown || more > 0) cut.push(users.name);
    for (const { use, depth } of isShown ? [...uses.map((use) => ({ use, depth: 1 })), ...tests] : []) {
      const { path, line, symbol, doubt } = use;
      callers.push({ of: users.name, path, line, symbol: symbol?.name ?? null, depth, sure: !doubt });
    }
  }
  for (const words of UNUSED) {
    const unused = all.filter((users) => !hasAny(users) && users.ifUnused === words).map(({ name }) => name);
    if (unused.length > 0 && !page.add([`${words}: ${unused.map((name) => excerpt(name, 200)).join(", ")}`])) {
      cut.push(...unused);
    }
  }
  const words = `not all users of ${NameList.of(cut)} are shown: use references, or grep for a removed name`;
  return { rows: page.rows, callers, notices: cut.length > 0 ? [notice("limit_reached", words)] : [] };
}

function rowsOf({ name, fate, uses, tests }: Users, all: Users): string[] {
  const isGone = isVacated({ fate });
  const holderOf = ({ symbol }: Use): string => excerpt(symbol?.name ?? "top level", 200);
  const markOf = ({ doubt }: Use): string => doubt && !isGone ? " (unsure)" : "";
  const byFile = (list: Use[]): [string, Use[]][] => [...groupedBy(list, ({ path }) => printable(path))];
  const rows = [
    isGone
      ? `${excerpt(name, 200)} ${fate === "gone" ? "is gone" : "has moved"}, but may still be named by:`
      : `users of ${excerpt(name, 200)}:`,
  ];
  for (const [path, group] of byFile(uses)) {
    if (fate !== "new body" || all.uses.length <= FEW_USES) {
      rows.push(
        path,
        ...group.map((use) =>
          `${use.line}:${use.symbol ? `[${holderOf(use)}] ` : ""}${shortLineOf(use)}${markOf(use)}`
        ),
      );
    } else {
      const holders = [...groupedBy(group, (use) => holderOf(use) + markOf(use))];
      rows.push(`${path} ${holders.map(([holder, each]) => `${holder} ${each.map(({ line }) => line)}`).join("; ")}`);
    }
  }
  if (all.uses.length > uses.length) rows.push(`… ${counted(all.uses.length - uses.length, "more use")}`);
  for (const [path, group] of byFile(tests.map(({ use }) => use))) {
    rows.push(`tests: ${path} ${group.map((use) => holderOf(use) + markOf(use)).join("; ")}`);
  }
  if (all.tests.length > tests.length) rows.push(`… ${counted(all.tests.length - tests.length, "more test")}`);
  return rows;
}
