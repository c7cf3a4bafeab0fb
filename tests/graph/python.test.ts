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
  ["a test of its type narrows a value, until it is assigned to", {
    "a.py": `
class Late(ValueError):
    def retry(self): ...  # def
class Other:
    def retry(self): ...
def f(error: Exception, value, values):
    if isinstance(error, Late):
        error.retry()  # sure
    elif value and isinstance(value, Other):
        value.retry()
        value, _ = g()
        value.retry()  # unsure
    if isinstance(error, (Late, KeyError)):
        error.retry()  # unsure
    [each.retry() for each in values if isinstance(each, Late)]  # sure
    match value:
        case Late():
            value.retry()  # sure
    if not isinstance(values, Other):
        raise error
    values.retry()
    assert isinstance(value, Late)
    value.retry()  # sure`,
  }],
  ["what a context manager, a coroutine or a quoted type argument gives", {
    "a.py": `
import typing as t
from contextlib import asynccontextmanager, contextmanager
class Lock:
    def free(self): ...  # def
class Pool:
    async def __aenter__(self) -> Lock: ...
@contextmanager
def held() -> t.Iterator[Lock]: ...
async def f(one: t.Optional["Lock"], later: t.Coroutine[None, None, Lock]):
    one.free()  # sure
    (await later).free()  # unsure
    with held() as lock:
        lock.free()  # sure
    async with Pool() as other:
        other.free()  # sure`,
  }],
  ["a name in quotes is a type in a bound, and none in a literal", {
    "a.py": `
from typing import Callable, Literal, TypeVar
class Lock: ...  # def
T = TypeVar("T", bound="Lock")  # sure
call: Callable[["Lock"], None]  # sure
kind: Literal["Lock"]`,
  }],
  ["a method, through a diamond, a mixin and a protocol", {
    "a.py": `
from typing import Generic, Protocol
class Root:
    def save(self): ...
class Left(Root): ...
class Right(Root):
    def save(self): ...  # def
class Both(Left, Right): ...
class Mixin(Generic[T]):
    def end(self):
        self.save()  # unsure
class Saves(Protocol):
    def save(self): ...
def f(both: Both, left: Left, saves: Saves):
    both.save()  # sure
    left.save()
    saves.save()  # unsure`,
  }],
  ["a variable that is assigned what its own method gives", {
    "a.py": `
class Text:
    def trim(self) -> "Text": ...  # def
class Draft:
    def trim(self) -> Text: ...
def f():
    text = Text()
    text = text.trim()  # sure
    draft = Draft()
    while g():
        draft = draft.trim()  # unsure`,
  }],
  ["an assignment after global is of the module's variable", {
    "a.py": `
count = 0  # def
def f():
    global count  # sure
    count = 1  # sure
def g():
    count = 2`,
  }],
]);
