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
]);
