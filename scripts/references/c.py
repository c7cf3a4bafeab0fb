"""Makes a set of cases for `references` from what libclang resolves in C or C++. It needs clang's Python bindings.

    python3 c.py CHECKOUT OWNER/NAME REVISION FOLDER,… [COMPILER FLAG…] > set.json

A prototype counts as a use. Macros' bodies and branches that are not compiled are `unknown`.
"""
import collections, functools, os, re
from clang.cindex import CursorKind as Kind, Index, TranslationUnit
from sampling import arguments, print_set

KINDS = {
    Kind.FUNCTION_DECL: "function", Kind.CXX_METHOD: "method", Kind.FIELD_DECL: "field", Kind.VAR_DECL: "variable",
    Kind.STRUCT_DECL: "type", Kind.CLASS_DECL: "type", Kind.TYPEDEF_DECL: "type", Kind.ENUM_CONSTANT_DECL: "constant",
    Kind.MACRO_DEFINITION: "macro",
}
root, scope, flags = arguments()
os.chdir(root)
definitions, places, virtual, visited = {}, collections.defaultdict(set), set(), set()


@functools.cache
def file_at(name):
    return os.path.relpath(name), open(name, "rb").read()


def symbol_of(cursor):
    """A constructor or destructor spells its class. A macro and a static name are told apart by their file."""
    if cursor.kind in (Kind.CONSTRUCTOR, Kind.DESTRUCTOR):
        cursor = cursor.semantic_parent
    return cursor.get_usr()


def visit(cursor):
    location, target = cursor.location, cursor.referenced
    if target is not None and location.file and cursor.kind != Kind.CALL_EXPR:
        path, text = file_at(location.file.name)
        name, symbol = target.spelling.lstrip("~").split("<")[0], symbol_of(target)
        if symbol and name and re.compile(rb"%s\b" % re.escape(name.encode())).match(text, location.offset):
            places[path, location.line, name].add((location.column, symbol))
            if target.kind == Kind.CXX_METHOD and target.is_virtual_method():
                virtual.add(symbol)
            is_local = cursor.kind == Kind.VAR_DECL and cursor.semantic_parent.kind not in (Kind.TRANSLATION_UNIT, Kind.NAMESPACE)
            if cursor.kind in KINDS and not is_local and (cursor.is_definition() or cursor.kind == Kind.MACRO_DEFINITION):
                definitions[symbol] = name, path, location.line, KINDS[cursor.kind]
    for child in cursor.get_children():
        visit(child)


for source in sorted(file for folder in scope for file in (root / folder).iterdir() if file.suffix in (".c", ".cc", ".cpp")):
    unit = Index.create().parse(str(source), flags, options=TranslationUnit.PARSE_DETAILED_PROCESSING_RECORD)
    if any(each.severity >= each.Error for each in unit.diagnostics):
        continue
    for top in unit.cursor.get_children():
        location = top.location
        key = location.file and (file_at(location.file.name)[0], location.offset, top.kind)
        if key and not key[0].startswith("..") and key not in visited:
            visited.add(key)
            visit(top)
print_set(root, scope, [".c", ".h", ".cc", ".cpp"], "libclang", definitions, places, lambda a, b: {a, b} <= virtual)
