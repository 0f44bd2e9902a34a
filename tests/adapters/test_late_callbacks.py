"""A callback that another thread calls after the operation has returned counts for that operation."""

import pytest

from project import differences

PROGRAMS = {
    "late.py": "import threading\ndef later(done):\n    threading.Timer(0.02, done, [ANSWER]).start()\n",
    "late.rb": "def later(done)\n  Thread.new { sleep 0.02; done.call(ANSWER) }\n  nil\nend\n",
    "Late.java": """
        public class Late {
          public static void later(java.util.function.IntConsumer done) {
            new Thread(() -> { try { Thread.sleep(20); } catch (Exception e) { } done.accept(ANSWER); }).start();
          }
        }
    """,
}
DRIVERS = {
    "late.py": ["python3", "-c", "import late; late.later(lambda n: None)"],
    "late.rb": ["ruby", "-e", "require './late'; seen = Queue.new; later(->(n) { seen << n; nil }); seen.pop"],
}


@pytest.mark.parametrize("file", PROGRAMS)
def test_a_late_callback(project, file):
    project.write(file, PROGRAMS[file].replace("ANSWER", "1"))
    project.boundary(f"legacy: {{require: [{file}]}}\nsubjects: {{Late: }}")
    if file in DRIVERS:
        recorded = project.freeze("--", *DRIVERS[file])
    else:
        recorded = project.freeze(inputs=[{"op": "later", "args": [{"$callback": 1}]}])
    assert "noise" not in recorded.stdout and project.examples()[0]["calls"] == [{"to": 1, "args": [1]}]
    project.write(file, PROGRAMS[file].replace("ANSWER", "2"))
    found = differences(project.verify("--require", file, "--runners", "replay", status=1))
    assert [difference["at"] for difference in found] == ["calls[0].args[0]"]
