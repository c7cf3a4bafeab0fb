"""Makes a set of cases for `references` from rust-analyzer's index of a crate or workspace.

    rust-analyzer scip CHECKOUT --output index.scip
    python3 rust.py CHECKOUT OWNER/NAME REVISION FOLDER,… index.scip > set.json
"""
import collections, pathlib, re
from sampling import arguments, print_set


def varint(data, at):
    value = shift = 0
    while True:
        value |= (data[at] & 127) << shift
        at, shift = at + 1, shift + 7
        if data[at - 1] < 128:
            return value, at


def fields(data):
    """Reads a Protocol Buffers message. SCIP has only varints and fields with a length."""
    found, at = collections.defaultdict(list), 0
    while at < len(data):
        tag, at = varint(data, at)
        value, at = varint(data, at)
        if tag & 7 == 2:
            value, at = data[at:at + value], at + value
        found[tag >> 3].append(value)
    return found


def numbers(data, at=0):
    while at < len(data):
        value, at = varint(data, at)
        yield value


def trait_of(symbol):
    """Returns the trait of `impl#[Type][Trait]member` or `Trait#member`, and whether it is the former."""
    implemented = re.search(r"impl#\[.*\]\[`?(\w+).*\]\w+(\(\))?[.#]$", symbol)
    declared = re.search(r"(\w+)#\w+(\(\))?[.#]$", symbol)
    return (implemented or declared or [None, None])[1], bool(implemented)


def are_related(a, b):
    (first, is_impl), (second, is_other_impl) = trait_of(a), trait_of(b)
    return first is not None and first == second and is_impl != is_other_impl


root, scope, [index] = arguments()
definitions, places, counts = {}, collections.defaultdict(set), collections.Counter()
in_functions = set()
for document in map(fields, fields(pathlib.Path(index).read_bytes())[2]):
    path = document[1][0].decode()
    lines = (root / path).read_bytes().split(b"\n")
    for occurrence in map(fields, document[2]):
        line, start, *_, end = numbers(occurrence[1][0])
        name, symbol = lines[line][start:end].decode(errors="replace"), occurrence[2][0].decode()
        places[path, line + 1, name].add((start, symbol))
        if sum(occurrence[3]) & 1 and re.search(r"\b%s(\(\)\.|[.#!])$" % re.escape(name), symbol):
            definitions[symbol] = name, path, line + 1, {"#": "type", "!": "macro"}.get(symbol[-1], "value")
            counts[symbol] += 1
            if symbol.endswith("().") and occurrence[7]:
                span = list(numbers(occurrence[7][0]))
                in_functions.update((path, each + 1) for each in range(line + 1, span[2] if len(span) == 4 else 0))
# The targets of a package can share a symbol, and a line inside a function stands for that function.
unique = {symbol: each for symbol, each in definitions.items() if counts[symbol] == 1 and each[1:3] not in in_functions}
print_set(root, scope, [".rs"], "rust-analyzer scip", unique, places, are_related)
