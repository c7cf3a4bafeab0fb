import { testUses } from "./marked.ts";

testUses([
  ["a method, among overloads, through packages, inheritance and generics", {
    "src/p/Store.java": `
package p;
public class Store {
  public void put(String key) {} // def
  public void put(Store other) {}
  public void put(String key, int value) {}
  public static class Box<T> { public T get() { return null; } }
}`,
    "test/p/Sub.java": `
package p;
class Sub extends Store {
  void f() {
    put("a"); // sure
    put(this);
    new Runnable() { public void run() { put("b"); } }; // sure
  }
}`,
    "src/q/Use.java": `
package q;
import java.util.*;
import p.*;
class Use {
  void f(Store.Box<Store> box, Map<String, Store> map, List<Store> all) {
    box.get().put("a"); // sure
    box.get().put("a", 1);
    map.put("a", null);
    var store = map.get("a");
    store.put("b"); // sure
    all.stream().filter(each -> true).forEach(each -> each.put("c")); // sure
  }
}`,
    "src/q/Other.kt": `
fun f(store: p.Store) = store.put("a") // unsure`,
  }],
  ["a method and a field of one name are two things", {
    "A.java": `
class A {
  int size; // def
  int size() { return size; } // sure
  void f(int size) { size(); size++; }
  void g(A a) { a.size = 1; } // sure
}`,
  }],
  ["the overrides of a method, however indirect", {
    "I.java": `
interface I {
  void run(int a); // def
}`,
    "A.java": `
abstract class A implements I {
  public void run(String a) {}
}`,
    "B.java": `
class B extends A {
  public void run(int a) {} // sure
  I i = new I() { public void run(int a) {} }; // sure
}
class C { void run(int a) {} }`,
  }, { only: "subtypes" }],
  ["a method, past generated getters, lambdas, references and static imports", {
    "p/Street.java": `
package p;
public record Street(String name) {
  public static final Street MAIN = null;
  public String label() { return name; } // def
}`,
    "q/Use.java": `
package q;
import static p.Street.MAIN;
import java.io.Serializable;
import java.util.List;
import p.Street;
@lombok.Data class User implements Serializable { Street street; }
class Use {
  void f(User user, Object any, List<Street> all, org.tuples.Pair<String, Street> pair) {
    user.getStreet().label(); // unsure
    MAIN.label(); // sure
    all.stream().map(Street::label); // sure
    pair.getValue().label(); // sure
    ((Street) any).label(); // sure
    if (any instanceof Street street) street.label(); // sure
  }
}`,
  }],
  ["an overload, for a foreign subtype of its parameter", {
    "A.java": `
import java.io.*;
class A {
  void read(Reader from) {} // def
  void read(String from) { read(new StringReader(from)); } // sure
}`,
  }],
  ["an overload of a base, beside one of as many parameters in the subclass", {
    "A.java": `
class Item {}
class Base {
  void drop(Object item) {} // def
}
class Sub extends Base {
  void drop(int at) {}
  void f(Item item) {
    drop(item); // sure
    drop(1);
  }
}`,
  }],
  ["an inner class that is made on an instance", {
    "Outer.java": `
class Outer {
  class Inner {} // def
}`,
    "Use.java": `
class Use {
  Object f(Outer outer) { return outer.new Inner(); } // sure
}`,
  }],
]);
