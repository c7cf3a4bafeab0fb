"""Prints what Pyright (`npm install -g pyright`) resolves the names of some folders to, for sample.ts:

    python3 scripts/references/python.py ROOT FOLDER… | deno run -A scripts/references/sample.ts

What is not installed stays unresolved. Names with two underscores at each end are left out.
"""
import ast
import json
import re
import subprocess
import sys
from pathlib import Path

root, scope = Path(sys.argv[1]).resolve(), sys.argv[2:]
server = subprocess.Popen(["pyright-langserver", "--stdio"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
definitions, places = [], []
ids = {}  # By the URI, line and name of a declaration.
bases = {}  # By the id of a class: where it names each base.


def send(**message):
    body = json.dumps({"jsonrpc": "2.0", **message}).encode()
    server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
    server.stdin.flush()


def request(method, **params):
    send(id=1, method=method, params=params)
    while True:
        length = int(server.stdout.readline().split()[1])
        server.stdout.readline()
        message = json.loads(server.stdout.read(length))
        if "method" not in message:
            return message["result"]
        if "id" in message:
            send(id=message["id"], result=None)


def ids_at(uri, line, column):
    position = {"line": line - 1, "character": column}
    found = request("textDocument/declaration", textDocument={"uri": uri}, position=position) or []
    starts = [(each["uri"], each["range"]["start"]["line"] + 1, each["range"]["start"]["character"]) for each in found]
    return sorted({ids.get(start, str(start)) for start in starts})


def declare(path, lines, node, holder, is_class):
    """Notes the definitions below a node that are no locals. `holder` is the id of their module or class."""
    def add(name, line, column, kind):
        column = re.compile(rf"\b{name}\b").search(lines[line - 1], column).start()
        ids[path.as_uri(), line, column] = f"{holder}.{name}"
        at = f"{path.relative_to(root).as_posix()}:{line}"
        definitions.append({"name": name, "at": at, "id": f"{holder}.{name}", "kind": kind, "holder": holder})

    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.ClassDef):
            add(child.name, child.lineno, child.col_offset, "type")
            named = [each.value if isinstance(each, ast.Subscript) else each for each in child.bases]
            bases[f"{holder}.{child.name}"] = [(path.as_uri(), at.end_lineno, at.end_col_offset - 1) for at in named]
            declare(path, lines, child, f"{holder}.{child.name}", True)
        elif isinstance(child, (ast.FunctionDef, ast.AsyncFunctionDef)):
            add(child.name, child.lineno, child.col_offset, "method" if is_class else "function")
            for each in ast.walk(child) if is_class else []:
                is_assigned = isinstance(each, ast.Attribute) and isinstance(each.ctx, ast.Store)
                if is_assigned and ast.unparse(each.value) == "self":
                    add(each.attr, each.end_lineno, each.end_col_offset - len(each.attr), "field")
        elif is_class and isinstance(child, ast.Name) and isinstance(child.ctx, ast.Store):
            add(child.id, child.lineno, child.col_offset, "field")
        else:
            declare(path, lines, child, holder, is_class)


def ancestors_of(holder, seen):
    for base in {each for place in bases.get(holder, []) for each in ids_at(*place)} - seen:
        seen.add(base)
        ancestors_of(base, seen)
    return seen


folders = [{"uri": root.as_uri(), "name": "root"}]
request("initialize", processId=None, capabilities={"workspace": {"workspaceFolders": True}}, workspaceFolders=folders)
send(method="initialized", params={})
texts = {path: path.read_text("utf-8") for folder in scope for path in sorted((root / folder).rglob("*.py"))}
for path, text in texts.items():
    declare(path, text.split("\n"), ast.parse(text), str(path), False)
    document = {"uri": path.as_uri(), "languageId": "python", "version": 1, "text": text}
    send(method="textDocument/didOpen", params={"textDocument": document})
definitions = [each for each in definitions if not re.fullmatch(r"__\w+__", each["name"])]
ancestors = {holder: ancestors_of(holder, set()) for holder in bases}
for each in definitions:
    each["related"] = [f"{base}.{each['name']}" for base in ancestors.get(each.pop("holder"), [])]
names = {each["name"] for each in definitions}
for path, text in texts.items():
    for line, code in enumerate(text.split("\n"), 1):
        for word in re.finditer(r"\w+", code):
            if word[0] in names and (path.as_uri(), line, word.start()) not in ids:
                at = f"{path.relative_to(root).as_posix()}:{line}"
                places.append({"name": word[0], "at": at, "ids": ids_at(path.as_uri(), line, word.start())})
server.terminate()
json.dump({"made_with": "Pyright", "scope": scope, "definitions": definitions, "places": places}, sys.stdout)
