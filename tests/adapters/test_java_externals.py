"""A Java program's externals are recorded, and then answered without the real ones running."""

import subprocess

from project import differences

# Each real call leaves a line in `sent`.
LIBRARY = """
    package post;
    import java.io.IOException;
    import java.nio.file.*;
    import java.util.List;
    import java.util.concurrent.CompletableFuture;

    public class Post {
      public static String real(Object what) {
        System.out.println("really " + Math.random());
        try {
          Files.write(Paths.get("sent"), List.of("" + what), StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        } catch (IOException error) { throw new IllegalStateException(error); }
        return "sent " + what;
      }
      public static class Bounce extends Exception { public Bounce(int code) { super("code " + code); } }
      public static class Base { public String send(String to) throws Bounce { return real(to); } }
      public static class Mailer extends Base {
        public static double rate(long cents, double share, String... tags) { real(cents); return cents * share; }
        public List<Long> ids(char c) throws Bounce { real(c); if (c == 'x') throw new Bounce(5); return List.of(1L); }
        public CompletableFuture<String> later(int n) { return CompletableFuture.supplyAsync(() -> real(n)); }
        public Line open() { real("open"); return text -> real(text); }
      }
      public interface Line { String say(String text); }
      public interface Trunk extends Line {}
    }
"""
LEGACY = """
    import java.nio.file.*;
    import java.util.*;
    import post.Post.*;

    public class Notes {
      static final Mailer MAILER = new Mailer();
      static final double AT_LOAD = Mailer.rate(1, 1);
      static class Loud extends Mailer {
        @Override public String send(String to) throws Bounce { return super.send(to + "!"); }
      }
      public static String plain(String to) throws Exception { return MAILER.send(to) + MAILER.send("boss"); }
      public static double rate(int n) {
        switch (n) { case 1: case 2: case 3: n += 1000; break; default: }
        switch (n) { case 1: case 5000: return 0; default: return Mailer.rate(n, 0.5, "a", "b"); }
      }
      public static Object ids(char c) {
        try { return MAILER.ids(c).get(0) + 1; } catch (Bounce bounce) { return bounce.getMessage(); }
      }
      public static Object routes() throws Exception {
        Base base = new Loud();
        Trunk trunk = post.Post::real;
        return List.of(base.send("a"), Mailer.class.getMethod("send", String.class).invoke(MAILER, "b"),
                       Optional.of("c").map(trunk::say).get(), MAILER.open().say("d"), MAILER.later(7).get());
      }
      public static void afterwards() {
        new Thread(() -> { try { Thread.sleep(30); MAILER.send("late"); } catch (Exception error) { } }).start();
      }
      public static boolean tidy() throws Exception { return Files.deleteIfExists(Paths.get("old")); }
    }
"""
BOUNDARY = """
    legacy: {require: [Notes.java, post.jar]}
    subjects: {Notes: }
    externals:
      - {target: Post.Mailer, operations: [send, rate, ids, later, open]}
      - {target: Line, operations: [say]}
      - {target: java.nio.file.Files, operations: [deleteIfExists]}
"""


def test_every_way_to_reach_an_external_in_a_jar(project):
    project.write("Post.java", LIBRARY)
    subprocess.run("javac -J-XX:TieredStopAtLevel=1 -d out Post.java && jar cf post.jar -C out . && rm Post.java",
                   shell=True, cwd=project.root, check=True)
    project.write("Notes.java", LEGACY)
    project.write("old", "")
    project.boundary(BOUNDARY)
    calls = [("plain", ["ann"]), ("rate", [2]), ("ids", ["a"]), ("ids", ["x"]), ("routes", []), ("afterwards", []),
             ("tidy", [])]
    recorded = project.freeze(inputs=[{"op": op, "args": args} for op, args in calls])
    assert "gap" not in recorded.stdout.lower()
    assert sorted(project.read("sent").split()) == sorted("1 ann boss 1002 a x a! b c open d 7 late".split())
    made = {each["op"]: [call["args"] for call in each["calls"]] for each in project.examples()}
    assert made["rate"] == [[1002, 0.5, "a", "b"]] and made["afterwards"] == [["late"]]
    assert made["routes"] == [["a!"], ["b"], ["c"], [], ["d"], [7]]
    assert not any("stdout" in each or "reads" in each for each in project.examples())

    (project.root / "sent").unlink()
    project.write("old", "")
    broken = LEGACY
    for right, wrong in [('MAILER.send(to) + MAILER.send("boss")', 'MAILER.send("boss") + MAILER.send(to)'),
                         ('"a", "b"', '"a"'), ('MAILER.send("late");', ""),
                         ("return Files", 'MAILER.send("more"); return Files')]:
        broken = broken.replace(right, wrong)
    project.write("Notes.java", broken)
    project.adapter("replacement: {require: [Notes.java, post.jar]}")
    report = project.verify(status=1)
    assert {check["name"] for check in report["checks"] if check["differences"]} == {
        "Notes.plain", "Notes.rate", "Notes.afterwards", "Notes.tidy"}
    assert not (project.root / "sent").exists() and (project.root / "old").exists()

    project.boundary(BOUNDARY.replace("[say]", "[shout]"))
    assert "Line has no method shout" in project.run("record", "--inputs", "inputs.jsonl", status=2).stderr


def test_python_moved_to_java_and_to_another_service(project):
    project.write("beeper.py", "def deliver(to, text):\n    if not to: raise KeyError('nobody')\n    return 'queued'")
    project.freeze_python("""
        import beeper
        def remind(to):
            try:
                return beeper.deliver(to, "pay up") == "queued"
            except KeyError:
                return None
    """, "remind('ann'), remind('')", "subjects: {Lib: }\nexternals: [{target: beeper, operations: [deliver]}]")
    (project.root / "beeper.py").unlink()
    project.write("Courier.java", """
        class Courier {
          record Letter(String to, String body) {}
          record Receipt(boolean accepted) {}
          Receipt post(Letter letter) throws java.io.IOException { throw new Error("the real one ran"); }
        }
    """)
    project.write("Dunning.java", """
        public class Dunning {
          public static Boolean remind(String to) {
            try { return new Courier().post(new Courier.Letter(to, "pay up")).accepted(); }
            catch (java.io.IOException error) { return null; }
          }
        }
    """)
    project.adapter("""
        replacement: {require: [Dunning.java]}
        errors: {KeyError: IOException}
        externals:
          beeper.deliver:
            call: Courier.post
            args: ["{to: args[0], body: args[1]}"]
            result: "{accepted: result === 'queued'}"
    """)
    assert project.verify()["checks"][0]["cases"] == 2
    project.write("Dunning.java", project.read("Dunning.java").replace("pay up", "pay"))
    assert differences(project.verify(status=1))[0]["at"] == "calls[0].args[0].body"
