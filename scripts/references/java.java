// Prints what javac resolves the names of some folders to, for sample.ts. What is not installed stays unresolved.
//
//   java scripts/references/java.java ROOT FOLDER… | deno run -A scripts/references/sample.ts
import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.nio.file.*;
import java.util.*;
import java.util.regex.Pattern;
import javax.lang.model.element.*;
import javax.lang.model.type.TypeKind;
import javax.tools.ToolProvider;

class Oracle extends TreePathScanner<Void, Void> {
  final List<String> definitions = new ArrayList<>(), places = new ArrayList<>();
  final Map<Element, String> ids = new HashMap<>();
  JavacTask task;
  Trees trees;
  CompilationUnitTree unit;
  String shown, text;

  public static void main(String[] args) throws Exception {
    var root = Path.of(args[0]).toAbsolutePath();
    var scope = List.of(args).subList(1, args.length);
    var files = new ArrayList<Path>();
    for (var folder : scope) {
      Files.walk(root.resolve(folder))
          .filter(path -> path.toString().matches(".*(?<!-info)[.]java")).forEach(files::add);
    }
    var compiler = ToolProvider.getSystemJavaCompiler();
    var sources = compiler.getStandardFileManager(null, null, null).getJavaFileObjectsFromPaths(files);
    var options = List.of("-proc:none", "-encoding", "UTF-8", "-XDshould-stop.ifError=FLOW");
    var oracle = new Oracle();
    oracle.task = (JavacTask) compiler.getTask(null, null, problem -> {}, options, null, sources);
    oracle.trees = Trees.instance(oracle.task);
    var units = oracle.task.parse();
    oracle.task.analyze();
    for (var unit : units) {
      oracle.unit = unit;
      oracle.shown = root.relativize(Path.of(unit.getSourceFile().toUri())).toString().replace('\\', '/');
      oracle.text = unit.getSourceFile().getCharContent(true).toString();
      oracle.scan(unit, null);
    }
    System.out.printf("{\"made_with\":\"javac %s Tree API\",\"scope\":%s,\"definitions\":%s,\"places\":%s}%n",
        Runtime.version().feature(), scope.stream().map(each -> '"' + each + '"').toList(),
        oracle.definitions, oracle.places);
  }

  @Override public Void visitClass(ClassTree node, Void none) {
    define("type", node.getSimpleName(), node.getModifiers());
    return super.visitClass(node, none);
  }

  @Override public Void visitMethod(MethodTree node, Void none) {
    if (node.getReturnType() != null) define("method", node.getName(), node.getReturnType());
    else if (endOf(node) >= 0) {
      var name = element().getEnclosingElement().getSimpleName();
      places.add("{" + spelling(name, offsetOf(name, node.getModifiers())) + ",\"ids\":[]}");
    }
    return super.visitMethod(node, none);
  }

  @Override public Void visitVariable(VariableTree node, Void none) {
    if (element() != null && element().getKind().isField()) define("field", node.getName(), node.getType());
    return super.visitVariable(node, none);
  }

  @Override public Void visitIdentifier(IdentifierTree node, Void none) {
    use(node.getName());
    return null;
  }

  @Override public Void visitMemberSelect(MemberSelectTree node, Void none) {
    use(node.getIdentifier());
    return super.visitMemberSelect(node, none);
  }

  @Override public Void visitMemberReference(MemberReferenceTree node, Void none) {
    use(node.getName());
    return super.visitMemberReference(node, none);
  }

  void use(Name name) {
    int end = endOf(getCurrentPath().getLeaf());
    if (end < 0 || !text.startsWith(name.toString(), end - name.length())) return;
    var element = element();
    var isResolved = element != null && element.asType().getKind() != TypeKind.ERROR;
    places.add("{" + spelling(name, end - 1) + ",\"ids\":[" + (isResolved ? idOf(element) : "") + "]}");
  }

  void define(String kind, Name name, Tree before) {
    if (name.length() == 0 || endOf(getCurrentPath().getLeaf()) < 0 || element() == null) return;
    var related = new ArrayList<String>();
    if (kind.equals("method")) addNamesakes(element().getEnclosingElement(), name, related);
    definitions.add("{%s,\"id\":%s,\"kind\":\"%s\",\"related\":%s}"
        .formatted(spelling(name, offsetOf(name, before)), idOf(element()), kind, related));
  }

  /** The methods by that name of a type and its supertypes: what one of them overloads or overrides. */
  void addNamesakes(Element type, Name name, List<String> found) {
    for (var member : type.getEnclosedElements()) {
      if (member.getKind() == ElementKind.METHOD && member.getSimpleName().equals(name)) found.add(idOf(member));
    }
    var types = task.getTypes();
    for (var base : types.directSupertypes(type.asType())) addNamesakes(types.asElement(base), name, found);
  }

  /** The tree has no position for the name of a declaration, so it is sought after the part before it. */
  int offsetOf(Name name, Tree before) {
    int start = (int) trees.getSourcePositions().getStartPosition(unit, getCurrentPath().getLeaf());
    var matcher = Pattern.compile("\\b" + Pattern.quote(name.toString()) + "\\b").matcher(text);
    return matcher.find(Math.max(start, endOf(before))) ? matcher.start() : start;
  }

  String spelling(Name name, int offset) {
    return "\"name\":\"%s\",\"at\":\"%s:%d\"".formatted(name, shown, unit.getLineMap().getLineNumber(offset));
  }

  String idOf(Element element) {
    return ids.computeIfAbsent(element, each -> "\"" + ids.size() + "\"");
  }

  Element element() {
    return trees.getElement(getCurrentPath());
  }

  int endOf(Tree node) {
    return (int) trees.getSourcePositions().getEndPosition(unit, node);
  }
}
