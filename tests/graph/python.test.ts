import { testUses } from "./marked.ts";

testUses([
  ["a method, by annotations, constructors, fields and containers", {
    "pkg/__init__.py": `
from .reply import Reply as Answer`,
    "pkg/reply.py": `
class Reply:
    def close(self): ...  # def
    def __enter__(self) -> "Reply": ...
class Sub(Reply):
    def end(self):
        super().close()  # sure`,
    "use.py": `
import pkg.reply
from pkg import Answer
class Client:
    def __init__(self, all: dict[str, list[Answer]] | None):
        self.last = pkg.reply.Sub()
        self.all = all
    @property
    def first(self) -> Answer: ...
    def run(self, other, **options):
        self.last.close()  # sure
        self.first.close()  # sure
        for key, replies in self.all.items():
            [each.close() for each in replies]  # sure
        with Answer() as reply:
            reply.close()  # sure
        other.close()  # unsure
        other.close(1, 2)
        open("a").close()`,
  }],
  ["a function, through star imports and __all__, and not where a local hides it", {
    "src/a/__init__.py": `
from .b import *`,
    "src/a/b.py": `
__all__ = ["load"]  # sure
def load(): ...  # def`,
    "src/a/c.py": `
from . import b, load as get  # sure
import json
b.load()  # sure
get()  # sure
json.load()
def f(load=get):  # sure
    load(load=1)
class C:
    load = 1
    def m(self):
        from a import load  # sure
        load()  # sure`,
  }],
  ["a constructor is called by the name of its class", {
    "a.py": `
class A:
    def __init__(self): ...  # def
class B(A):
    def __init__(self):  # sure
        super().__init__()  # sure
x: A = None
y = A()  # sure`,
  }],
]);
