import { testUses } from "./marked.ts";

testUses([
  ["a type that is made from a string does not fit an interface whose other methods it lacks", {
    "a.go": `package a
type Name string
func (Name) Check() {} // def
type Job interface { Check(); Run() }
func f(job Job, name Name) {
  job.Check()
  name.Check() // sure
}`,
  }],
  ["a call through an interface that embeds one which the type satisfies", {
    "a.go": `
package a
type Reader interface{ Read() }
type Limited interface{ Reader; Limit() }
type File struct{}
func (File) Read() {} // def
func f(l Limited) { l.Read() } // unsure`,
  }],
  ["a method, through embedding, results and interfaces that its type satisfies", {
    "go.mod": `
module example.com/m`,
    "db/db.go": `
package db
type DB struct{}
type Tx struct{}
func Open() (*DB, error) { return nil, nil }`,
    "db/close.go": `
package db
func (d *DB) Close() error { return nil } // def
func (t Tx) Close() error { return nil }`,
    "main.go": `
package main
import ("io"; "os"; store "example.com/m/db")
type app struct { *store.DB; txs map[string][]store.Tx }
type closer interface{ Close() error }
type seeker interface{ Close() error; Seek() }
func f(a app, c closer, s seeker, w io.Closer, x any) {
	d, _ := store.Open()
	d.Close() // sure
	a.Close() // sure
	for _, tx := range a.txs["k"] { tx.Close() }
	c.Close() // unsure
	w.Close() // unsure
	s.Close()
	file, _ := os.Open("a")
	file.Close()
	switch v := x.(type) {
	case *store.DB:
		v.Close() // sure
	}
}`,
  }],
  ["a function of a package, and not a later local or a field", {
    "a.go": `
package a
func size() int { return 1 } // def`,
    "b.go": `
package a
type T struct{ size int }
func f() T {
	size := size() // sure
	return T{size: size}
}`,
    "sub/c.go": `
package sub
func g() { size() }`,
  }],
  ["a method is called through an interface that only a type which embeds its own satisfies", {
    "a.go": `
package a
type Tx interface { Add(); Commit() }
type Job interface { Run(); Commit() }
type base struct{}
func (b *base) Commit() {} // def
type middle struct{ base }
type disk struct {
	*middle
}
func (d *disk) Add() {}
type own struct{ base }
func (o *own) Run() {}
func (o *own) Commit() {}
func f(tx Tx) { tx.Commit() } // unsure
func g(job Job) { job.Commit() }`,
  }],
  ["the subtypes of an interface are those with its methods", {
    "a.go": `
package a
type Store interface { Get() int; Delete() } // def
type Disk struct{} // sure
func (Disk) Get() int { return 1 }
func (*Disk) Delete() {}
type Half struct{}
func (Half) Delete() {}
type Whole struct{ Half } // sure
func (Whole) Get() int { return 1 }
type Cached struct{ Disk } // sure`,
  }, { only: "subtypes" }],
  ["a method of what a generic function gives, and with the results of a call as arguments", {
    "a.go": `
package a
import ("cmp"; "sync")
type Size int
func (s Size) Set(a, b int) {} // def
func f(s Size) {
	cmp.Or(s, s).Set(1, 2) // unsure
	sync.OnceValue(load)().Set(1, 2) // unsure
	sync.OnceValue(load)().Set(pair()) // unsure
	sync.OnceValue(load)().Set(1)
	_ = (2 * s).Set // sure
}`,
  }],
  ["a constant after a raw string in its group, and as the key of a foreign map", {
    "a.go": `
package a
const (
	query = \`create table t (
)\`
	label = "l" // def
)`,
    "b.go": `
package a
import "net/http"
var a = label // sure
var b = http.Header{label: nil} // unsure
var c = map[string]int{label: 1} // sure`,
  }],
  ["a function of the root package, where go.mod is above the workspace", {
    "a.go": `
package store
func Open() {} // def`,
    "cmd/main.go": `
package main
import "example.com/m/store"
func main() { store.Open() } // sure`,
  }],
  ["a function of one of two modules with the same path", {
    "a/go.mod": `
module demo`,
    "a/util/u.go": `
package util
func Run() {}`,
    "a/main.go": `
package main
import "demo/util"
func main() { util.Run() }`,
    "b/go.mod": `
module demo`,
    "b/util/u.go": `
package util
func Run() {} // def`,
    "b/main.go": `
package main
import "demo/util"
func main() { util.Run() } // sure`,
  }],
  ["a local that is the key of a map", {
    "a.go": `
package a
func f() any {
	key := "k"
	return map[string]int{key: 1} // sure
}`,
  }, { symbol: "a.go:key" }],
]);
