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
]);
