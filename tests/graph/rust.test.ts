import { testUses } from "./marked.ts";

testUses([
  ["a method, through modules, wrappers, options and macros", {
    "Cargo.toml": `
[package]
name = "my-lib"`,
    "src/lib.rs": `
pub mod net;
mod imp;
pub use net::Socket as Sock;`,
    "src/net/mod.rs": `
pub struct Socket;
pub struct File;
impl File { pub fn close(&self) {} }`,
    "src/imp.rs": `
use crate::net::{self, File};
impl net::Socket {
    pub fn new() -> Result<Self, ()> { todo!() }
    pub fn close(&self) {} // def
}
fn f(all: Vec<Box<net::Socket>>, file: Option<File>) -> Result<(), ()> {
    let s = net::Socket::new()?;
    s.close(); // sure
    let s = file.unwrap();
    s.close();
    if let Some(first) = all.first() { first.close() } // sure
    all.iter().for_each(|each| assert!(each.close())); // sure
    Ok(())
}
macro_rules! end { ($a:expr) => { $a.close() } } // unsure`,
    "tests/a.rs": `
use my_lib::Sock;
fn g(s: &Sock) { Sock::close(s) } // sure`,
  }],
  ["a function, and not one of another module", {
    "src/main.rs": `
mod a;
fn run() {} // def
mod tests {
    use super::*;
    fn t() { run() } // sure
}`,
    "src/a.rs": `
use super::run as go; // sure
fn run() {}
fn f() {
    run();
    go(); // sure
    crate::run(); // sure
}`,
  }],
  ["a method, where a foreign type or inference may lead to it", {
    "src/lib.rs": `
struct Db;
impl Db {
    fn len(&self) -> usize { 0 } // def
}
fn f(state: web::Data<Db>, lock: Mutex<Db>, all: Vec<Db>, a: Db, later: impl Future<Output = Db>) {
    state.len(); // unsure
    lock.lock().len(); // unsure
    later.await.len(); // unsure
    (a + a).len(); // unsure
    let found: Vec<_> = load();
    found[0].len(); // unsure
    let mut last = None;
    if let Some(db) = last { db.len(); } // unsure
    all[0].len(); // sure
    all[1..].len();
    all.len();
}`,
  }],
  ["a method that a trait adds to what the receiver dereferences to", {
    "src/lib.rs": `
impl Shout for str {
    fn shout(&self) {} // def
}
fn f(text: String) { text.shout() } // unsure`,
  }],
  ["a constant in a format string and in a macro that is expanded elsewhere", {
    "src/lib.rs": `
const LIMIT: u8 = 1; // def
fn f() {
    println!("{LIMIT}"); // sure
    println!("{} of {LIMIT:>3}", 1); // sure
    println!("{{LIMIT}} LIMIT");
    let text = "{LIMIT}";
}`,
    "src/macros.rs": `
macro_rules! check { () => { test(LIMIT) } } // unsure`,
  }],
  ["a macro that has the name of an imported function", {
    "src/lib.rs": `
macro_rules! trace { () => {} } // def
mod log { pub fn trace() {} }
mod a {
    use crate::log::trace;
    fn f() { trace!() } // unsure
}`,
  }],
  ["a function, by a renamed dependency and by a path of the edition of 2015", {
    "core/Cargo.toml": `
[package]
name = "app-core"`,
    "core/src/lib.rs": `
pub mod net;
mod user;`,
    "core/src/net.rs": `
pub fn dial() {} // def`,
    "core/src/user.rs": `
use net::dial; // sure`,
    "cli/Cargo.toml": `
[package]
name = "cli"
edition = "2021"
[dependencies]
base = { path = "../core", package = "app-core" }`,
    "cli/src/main.rs": `
fn main() { base::net::dial() } // sure`,
  }],
  ["a variant, by its line", {
    "src/lib.rs": `
enum Kind {
    Text(u8), // def
}
fn f(kind: Kind) {
    use self::Kind::*;
    match kind { Text(n) => n }; // sure
}`,
  }],
  ["a method of a trait, through bounds that add no member", {
    "src/lib.rs": `
trait Sink {
    fn put(&self); // def
}
fn f<S>(sink: &S) where S: ?Sized + Sink + Send {
    sink.put(); // sure
}`,
  }],
]);
