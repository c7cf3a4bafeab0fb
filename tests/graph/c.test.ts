import { testUses } from "./marked.ts";

testUses([
  ["a function of C, and not a static one or a field of its name", {
    "include/io.h": `
int flush(int fd); // sure
#define END() flush(0) // unsure
struct ops { int (*flush)(int); };`,
    "io.c": `
int flush(int fd) { return 0; } // def`,
    "a.c": `
#include <io.h>
struct ops o = { .flush = flush }; // sure

int f(struct ops *ops) { return ops->flush(1); }

int g(void) { return flush(1); } // sure`,
    "b.c": `
static int flush(int fd) { return 1; }

int h(void) { return flush(2); }`,
  }],
  ["a name that two files define is unsure elsewhere", {
    "arm/a.c": `
int setup(void) { return 0; } // def
int f(void) { return setup(); } // sure`,
    "x86/a.c": `
int setup(void) { return 1; }`,
    "main.c": `
int main(void) { return setup(); } // unsure`,
  }],
  ["a field of C, by the type of its receiver", {
    "a.h": `
struct file {
  int size; // def
};
typedef struct { struct file *file; int size; } box_t;`,
    "a.c": `
#include "a.h"
static box_t boxes[2];

int f(void) { return boxes[0].file->size; } // sure

int g(box_t *b) { return b->size; }`,
  }],
  ["a method of C++ that is defined outside its class", {
    "db.h": `
namespace db {
class Table {
 public:
  void Get(int key); // sure
  void Get(int key, int mode);
  void Scan();
};
struct Cache { void Get(int key); };
}`,
    "db.cc": `
#include "db.h"
namespace db {
void Table::Get(int key) {} // def
void Table::Scan() { Get(1); } // sure
}`,
    "use.cc": `
#include "db.h"
void f(std::unique_ptr<db::Table> table, db::Cache& cache) {
  table->Get(1); // sure
  table->Get(1, 2);
  cache.Get(1);
}`,
  }],
  ["in a language that is not resolved, only the file itself makes a use sure", {
    "a.rb": `
class A
  def save; end # def
  def f
    save() # sure
    other.save # unsure
  end
end`,
    "b.rb": `
save # unsure
puts "save"`,
  }],
  ["a struct is not hidden by a parameter or function of its name", {
    "a.h": `
struct node { int n; }; // def
int node(void);`,
    "a.c": `
#include "a.h"
int f(struct node *node) { return node->n; } // sure

int node(void) { return 1; }

int g(void) { return sizeof(struct node); } // sure`,
  }],
  ["a typedef where the grammar sees a value", {
    "a.c": `
typedef int cell; // def

int f(void) { return sizeof(cell) + CAST(cell, 1); } // sure`,
  }],
  ["a field, through a forward declaration and as the argument of a macro", {
    "api.h": `
typedef struct state state;`,
    "state.h": `
struct state {
  int link; // def
};
struct timer {
  HANDLE_FIELDS
  int due;
};`,
    "a.c": `
#include "api.h"
#include "state.h"
int f(state *s) { return s->link; } // sure

int g(struct timer *t) { return t->link; }

int h(int link) { return offsetof(state, link); } // unsure

int i(void) { return GET(link); } // unsure

int j(int link) { return link; }`,
  }],
  ["a field of a struct that two headers define", {
    "arm/cpu.h": `
struct cpu {
  int id; // def
};`,
    "x86/cpu.h": `
struct cpu { int id; };`,
    "x86/a.c": `
#include <cpu.h>
int f(struct cpu *c) { return c->id; } // unsure`,
  }],
  ["a function whose prototypes are spelled otherwise or stand in a function", {
    "a.c": `
int seek(long to) { return 0; } // def`,
    "b.c": `
int seek(); // sure

int f(void) { return seek(1); } // sure`,
    "c.c": `
int g(void) {
  extern int seek(offset to); // sure
  return seek(1); // sure
}`,
  }],
  ["a static function that an included file calls", {
    "a.c": `
static int step(void) { return 0; } // def
#include "loop.h"`,
    "loop.h": `
static int run(void) { return step(); } // unsure`,
  }],
  ["a macro that stands for a field", {
    "a.h": `
struct info { struct { int sec; } time; };
#define seconds time.sec // def`,
    "a.c": `
#include "a.h"
int f(struct info *i) { return i->seconds; } // unsure`,
  }],
  ["a function in nested namespaces that several headers open", {
    "a.hpp": `
namespace app::io {
inline int open(int a) { return a; } // def
}`,
    "b.hpp": `
namespace app { namespace io { int other(); } }
namespace net { int open(int a); }`,
    "a.cc": `
#include "a.hpp"
#include "b.hpp"
namespace short_io = app::io;
int a() { return app::io::open(1); } // sure
int b() { return ::app::io::open(1); } // sure
int c() { return short_io::open(1); } // sure
int d() { return net::open(1); }
namespace app::io::deep { int e() { return open(1); } } // sure
namespace app { int f() { return io::open(1); } } // sure
int g() { using namespace app::io; return open(1); } // sure
namespace net { int h(app::io::Id id) { return open(id); } } // unsure`,
  }],
  ["a global function that a method or a friend declaration spells", {
    "a.cc": `
int close(int fd) { return 0; } // def
class File {
  friend int close(int fd); // sure
  int end() { return close(1); } // sure
};
class Pipe {
  int close(int fd) { return ::close(fd); } // sure
  int end() { return close(1); }
};`,
  }],
  ["a method, through smart pointers, iterators and operators", {
    "a.cc": `
struct Job {
  void reset() {} // def
};
template <class T> struct Ref { T* operator->() const; void reset(); };
struct Jobs { Job& operator[](int at); void reset(); };
void f(std::unique_ptr<Job> p, Ref<Job> r, Jobs all, std::map<int, Job> m, lib::Ptr<Job> q) {
  p->reset(); // sure
  (*p).reset(); // sure
  p.reset();
  r->reset(); // unsure
  r.reset();
  all[0].reset(); // sure
  m.find(1)->second.reset(); // sure
  std::vector<Job>::iterator it;
  it->reset(); // unsure
  q->reset(); // unsure
  Job job(p, r);
  job.reset(); // sure
}`,
  }],
  ["a field of a class that is defined outside the one around it", {
    "a.hpp": `
class Table {
  struct Rep;
  Rep* rep;
  int size();
};`,
    "a.cc": `
#include "a.hpp"
struct Table::Rep {
  int lock; // def
  void take();
};
int Table::size() { return rep->lock; } // sure
void Table::Rep::take() { Guard guard(lock); } // sure`,
  }],
  ["a prototype whose name is in brackets", {
    "a.h": "int (load) (int a, int b); // sure",
    "a.c": '#include "a.h"\nint load(int a, int b) { return a; } // def',
    "b.c": '#include "a.h"\nint f(void) { return load(1, 2); } // sure',
  }],
  ["an overload that takes a converted argument", {
    "a.cc": `
struct Text { Text(const char* chars); };
void put(Text text) {} // def
void put(int number) {}
void f() { put("a"); } // unsure`,
  }],
  ["an enumerator, by its line", {
    "a.c": `
enum color {
  RED, // def
  BLUE
};

enum color f(void) {
  return RED; // sure
}`,
  }],
  ["an enumerator of a typedef, by its line", {
    "a.c": `
typedef enum {
  RED, // def
  BLUE
} color;

color f(void) {
  return RED; // sure
}`,
  }],
  ["a type after a macro, and as a pointer in the arguments of one", {
    "a.c": `
typedef struct { int n; } Node; // def

LIB_FUNC Node *first (int at); // sure

lib_inline Node *last (int at) { return 0; } // sure

void *f(void *p) { return cast(Node *, p); } // sure

void *g(void *p) { return make(p, Node *); } // sure`,
  }],
  ["a constructor that is defined outside its class", {
    "a.hpp": `
class Lock {
 public:
  Lock();
  Lock(int a, int b);
};`,
    "a.cc": `
#include "a.hpp"
Lock::Lock(int a, int b) {} // def`,
    "b.cc": `
#include "a.hpp"
struct Own : Lock {
  Own() : Lock(1, 2) {} // sure
};
void f(int a, Lock* other) {
  Lock first(1, 2); // sure
  Lock second(a, a); // sure
  Lock third{1, 2}; // sure
  Lock fourth;
  new Lock(1, 2); // sure
  std::make_unique<Lock>(1, 2); // sure
}`,
  }],
]);
