"""`require:` for Java. Each start runs javac, so a test asks much of one program."""

import json
import subprocess

from project import differences

SHOP = """
    package acme;
    import java.math.BigDecimal;
    import java.time.*;
    import java.util.*;
    import java.util.concurrent.*;
    import java.util.function.*;

    public class Shop {
      public record Line(String sku, int count) {}
      public static String kind(int n) { return "int"; }
      public static String kind(long n) { return "long"; }
      public static String kind(double n) { return "double"; }
      public static String kind(String... words) { return "words" + words.length; }
      public static BigDecimal half(BigDecimal amount) { return amount.divide(BigDecimal.valueOf(2)); }
      public static Line doubled(Line line) { return new Line(line.sku(), Rules.twice(line.count())); }
      public static int parse(String text) { return Integer.parseInt(text); }
      public static void sort(int[] numbers) { Arrays.sort(numbers); System.out.print("sorted é"); }
      public static int apply(IntUnaryOperator f) { return f.applyAsInt(f.applyAsInt(1)); }
      public static String local() { return String.format("%.1f ", 1.5) + ZoneId.systemDefault(); }
      public static long millis(java.sql.Timestamp time) { return time.getTime(); }
      public static int size(String text) { return text.getBytes().length; }
      public static long later() { return new Date().getTime() + 1000; }
      public static List<Object> chance() {
        return List.of(new Random().nextInt(1000), "" + UUID.randomUUID(), ThreadLocalRandom.current().nextLong(999));
      }
      public static class Till {
        private int total;
        public Till(int start) { total = start; }
        public void add(int amount) { total += amount; }
      }
    }
"""
RULES = "package acme;\nclass Rules { static int twice(int n) { return 2 * n; } }"
LINE = {"$object": {"class": "Line", "fields": {"sku": "a", "count": 4}}}
CALLS = [
    ("millis", [{"$time": "1970-01-01T00:00:01Z"}], {"return": 1000}),
    ("kind", [1], {"return": "int"}),
    ("kind", [2**40], {"return": "long"}),
    ("kind", [1.5], {"return": "double"}),
    ("kind", ["a", "b"], {"return": "words2"}),
    ("half", [{"$decimal": "1.50"}], {"return": {"$decimal": "0.75"}}),
    ("doubled", [{"count": 2, "sku": "a"}], {"return": LINE}),
    ("parse", ["x"], {"error": {"type": "NumberFormatException", "message": 'For input string: "x"'}}),
    ("sort", [[2, 1]], {"changed": {"0": [1, 2]}, "stdout": "sorted é"}),
    ("size", ["é"], {"return": 2}),
    ("local", [], {"return": "1,5 Asia/Tokyo"}),
]


def test_a_java_legacy_against_its_jar_and_a_broken_copy(project):
    project.write("src/acme/Shop.java", SHOP)
    project.write("src/acme/Rules.java", RULES)
    project.write("src/module-info.java", "module acme {}")
    project.boundary("""
        legacy: {require: [src/acme/Shop.java]}
        subjects: {Shop: , Till: {target: Shop.Till, state: self.total}}
    """)
    inputs = [{"op": op, "args": args} for op, args, _ in CALLS]
    inputs += [{"op": "later", "args": []}, {"op": "chance", "args": []}, {"op": "parse", "args": [7]},
               {"op": "apply", "args": [{"$callback": 1}], "answers": [{"to": 1, "return": n} for n in (5, 6)]}]
    trace = [{"subject": "Till", "op": op, "on": 1, "args": [n]} for op, n in (("$new", 1), ("add", 2))]
    usual, project.environment = project.environment, {
        **project.environment, "TZ": "Asia/Tokyo", "LC_ALL": "de_DE.UTF-8"}
    recorded = project.freeze("--explore", 0, inputs=[{"subject": "Shop", **call} for call in inputs] + trace)
    project.environment = usual

    assert "do not fit Shop.parse(String)" in recorded.stdout and "noise" not in recorded.stdout
    seen = {(e["op"], json.dumps(e["args"], sort_keys=True)): e for e in project.examples() if "op" in e}
    assert ("parse", "[7]") not in seen
    for op, args, expected in CALLS:
        assert {key: seen[op, json.dumps(args)].get(key) for key in expected} == expected
    assert seen["apply", '[{"$callback": 1}]']["calls"] == [{"to": 1, "args": [1]}, {"to": 1, "args": [5]}]
    assert seen["later", "[]"]["return"] == seen["later", "[]"]["reads"]["clock"][0] // 1000 + 1000

    subprocess.run("javac -J-XX:TieredStopAtLevel=1 -encoding UTF-8 -d out src/acme/*.java && jar cf shop.jar -C out .",
                   shell=True, cwd=project.root, check=True)
    project.verify("--require", "shop.jar")

    broken = SHOP
    for right, wrong in [("total += amount", "total -= amount"), ("Arrays.sort(numbers);", ""), ("+ 1000", "- 1000"),
                         ("applyAsInt(1)", "applyAsInt(2)"), ("Integer.parseInt(text)", "System.in.read()"),
                         ("parse(String text)", "parse(String text) throws Exception")]:
        broken = broken.replace(right, wrong)
    project.write("src/acme/Shop.java", broken)
    project.adapter("replacement: {require: [src], language: java}")
    report = project.verify(status=1)
    assert {check["name"] for check in report["checks"] if check["differences"]} == {
        "Shop.sort", "Shop.later", "Shop.apply", "Shop.parse", "Till.add"}


def test_python_moved_to_one_file_of_static_methods(project):
    project.freeze_python("""
        import random, time, uuid
        def scale(n): return n * 3
        def stamp(): return [int(time.time()), random.randrange(1000), str(uuid.uuid4())]
    """, "scale(2), scale(2**31), stamp()")
    source = """\ufeff// class Decoy { "
        public class Port {
          static long scale(long n) { return n * 3; }
          static Object[] stamp() {
            return new Object[] {java.time.Instant.now().getEpochSecond(), (int) (Math.random() * 1000),
                                 java.util.UUID.randomUUID()};
          }
        }
    """
    project.write("new.java", source)
    assert [check["cases"] for check in project.verify("--require", "new.java")["checks"]] == [2, 1]

    project.write("new.java", source.replace("\ufeff", "package a.b;").replace("long", "int"))
    [difference] = differences(project.verify("--require", "new.java", status=1))
    assert difference["input"] == {"args": [2**31]}
    assert "do not fit Port.scale(int)" in difference["replacement"]["error"]["message"]

    project.write("new.java", source.replace("n * 3", "m * 3"))
    assert "\nnew.java:3: error: cannot find symbol" in project.run("verify", "--require", "new.java", status=2).stderr
