"""Turns what a compiler resolved into a set of cases for `references`. rust.py and c.py supply the facts."""
import collections, json, pathlib, random, re, sys

SIZE = 50
MAX_USES = 150


def print_set(root, scope, suffixes, made_with, definitions, places, are_related):
    """Prints a seeded sample of the definitions, two thirds of them with a name that something else has too.

    `definitions` maps a symbol to its name, path, line and kind. `places` maps a (path, line, name) to the columns and
    symbols that the compiler sees there. A line is `unknown` if it missed a spelling, or sees a symbol that
    `are_related` to the definition.
    """
    spelled = collections.defaultdict(dict)
    for file in sorted({file for folder in scope for file in (root / folder).rglob("*") if file.suffix in suffixes}):
        path = file.relative_to(root).as_posix()
        for line, text in enumerate(file.read_text(errors="replace").split("\n"), 1):
            for name, count in collections.Counter(re.findall(r"\w+", text)).items():
                spelled[name][path, line, name] = count
    cases, per_line = [], collections.Counter(each[1:3] for each in definitions.values())
    for symbol, (name, path, line, kind) in sorted(definitions.items()):
        # A case is asked for by its line, so that must have no other definition.
        if (path, line, name) not in spelled[name] or per_line[path, line] > 1:
            continue
        uses, unknown, is_shared = [], [], False
        for place, count in spelled[name].items():
            columns, seen = ({each[at] for each in places.get(place, ())} for at in (0, 1))
            is_shared |= bool(seen - {symbol})
            if symbol in seen:
                uses += [] if place[:2] == (path, line) else ["%s:%d" % place[:2]]
            elif len(columns) < count or any(are_related(symbol, other) for other in seen):
                unknown.append("%s:%d" % place[:2])
        if 0 < len(uses) <= MAX_USES:
            cases.append(dict(name=name, path=path, line=line, kind=kind, ambiguous=is_shared, uses=uses, unknown=unknown))
    random.Random(1).shuffle(cases)
    cases = list({case["name"]: case for case in cases}.values())
    shared = [case for case in cases if case["ambiguous"]][:SIZE * 2 // 3]
    chosen = shared + [case for case in cases if not case["ambiguous"]][:SIZE - len(shared)]
    json.dump(dict(repo=sys.argv[2], revision=sys.argv[3], made_with=made_with, scope=scope, symbols=chosen), sys.stdout)


def arguments():
    """Returns the checkout and the folders to score, of `CHECKOUT OWNER/NAME REVISION FOLDER,… [REST…]`, and the rest."""
    return pathlib.Path(sys.argv[1]).resolve(), sys.argv[4].split(","), sys.argv[5:]
