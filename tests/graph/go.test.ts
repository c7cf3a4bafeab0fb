import { testUses } from "./marked.ts";

testUses([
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
]);
