// Where a macro, `Deref` or Rust's separate namespaces can make a name mean more than the resolver sees.
import { ANY_SPACE, SPACES } from "../../syntax/relations.ts";
import { anyOf, type Resolution } from "../dialect.ts";
import type { Doubt, Verdict } from "../doubt.ts";
import { isMember } from "../hierarchy.ts";
import type { Value } from "../values.ts";

const PRELUDE = anyOf(`Option Some None Result Ok Err Box String Vec drop Clone Copy Debug Default Drop Eq PartialEq Ord
  PartialOrd Hash Fn FnMut FnOnce Send Sync Sized From Into TryFrom TryInto AsRef AsMut Iterator IntoIterator Extend
  FromIterator ToString ToOwned`);
/** Generic types of the standard library that do not dereference to what they hold. */
const OPAQUE = anyOf(String.raw`Option Result Vec VecDeque slice \w*Map \w*Set BinaryHeap Mutex RwLock RefCell Cell Weak
  Formatter Range\w* \w*Iter \w*Iterator Sender Receiver Buf(?:Reader|Writer) AsRef Into From`);
/** Methods of options and iterators. What `lock` or `remove` gives may be one of those, or the value itself. */
const OF_ADAPTERS = anyOf(String.raw`unwrap\w* expect is_some\w* is_none is_ok is_err map\w* and_then ok\w* or\w* next
  peek filter\w* collect clone[d]? copied count any all find\w* iter\w* into_iter rev take skip last enumerate as_ref`);

export function amend(verdict: Verdict, resolution: Resolution): Verdict {
  return (verdict === "ruled out" ? doubtOf(resolution) : undefined) ?? verdict;
}

function doubtOf({ definition, reference, meanings, receivers }: Resolution): Doubt | undefined {
  const [op, name, , , spaces] = reference;
  // A macro may declare it, or be expanded where it is in scope. A path may start with the name of any crate.
  const isUnbound = meanings.some((each) => each.is === "foreign" && each.isUnbound);
  const mayBeCrate = /^[a-z]/.test(name) && (spaces & SPACES.type) !== 0;
  if (isUnbound && !PRELUDE.test(name) && !mayBeCrate) return "global name";
  // An import of a function does not hide a macro or a module of its name.
  const isOfOtherSpace = meanings.some((each) =>
    each.is === "found" && each.bounds.every(({ binding }) => ((binding.spaces ?? ANY_SPACE) & spaces) === 0)
  );
  if (isOfOtherSpace || receivers.some(({ is }) => is === "function")) return "unresolved import";
  const isAfterDot = op === "member" && (spaces & SPACES.type) === 0;
  if (!isAfterDot || !isMember(definition.unit, definition.binding)) return undefined;
  return receivers.some((each) => mayDereference(each, name)) ? "unknown receiver" : undefined;
}

function mayDereference(receiver: Value, member: string): boolean {
  if (receiver.is !== "foreign") return false;
  if (receiver.name === "[]") return !OF_ADAPTERS.test(member);
  return !receiver.isInstance || (receiver.args.length > 0 && !OPAQUE.test(receiver.name));
}
