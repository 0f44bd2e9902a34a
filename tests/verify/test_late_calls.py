"""A call to an external counts even if it comes after the operation returned, and never reaches the real service."""

import pytest

from project import differences
from runtimes import old

MAILERS = {
    "js": "exports.send = () => require('fs').appendFileSync('sent', 'x');",
    "py": "def send(to):\n    open('sent', 'a').close()\n",
    "rb": "module Mailer\n  def self.send(to)\n    File.write('sent', 'x')\n  end\nend\n",
}
PROGRAMS = {
    "js": "const mailer = require('./mailer.js');\nexports.order = (to) => { mailer.send(to); LATE; return 1; };",
    "py": "import asyncio, concurrent.futures, threading, time, mailer\n"
          "pool = concurrent.futures.ThreadPoolExecutor(1)\n"
          "def _slow(to):\n    time.sleep(0.02)\n    mailer.send(to)\n"
          "async def _later(to):\n    await asyncio.sleep(0.02)\n    mailer.send(to)\n"
          "async def order(to):\n    mailer.send(to)\n    LATE\n    return 1\n",
    "rb": "require_relative 'mailer'\ndef order(to)\n  Mailer.send(to)\n  LATE\n  1\nend\n",
}
DRIVERS = {
    "js": ["node", "-e", "['a', 'b'].forEach((to) => require('./late.js').order(to))"],
    "py": ["python3", "-c", "import asyncio, late\nasync def main():\n"
           "    await late.order('a'), await late.order('b')\n"
           "    await asyncio.gather(*asyncio.all_tasks() - {asyncio.current_task()})\nasyncio.run(main())"],
    "rb": ["ruby", "-e", "require './late'; order('a'); order('b'); (Thread.list - [Thread.main]).each(&:join)"],
}


def declarations(language):
    target = "Mailer" if language == "rb" else "mailer"
    return f"subjects: {{Shop: }}\nexternals: [{{target: {target}, operations: [send]}}]"


@pytest.mark.parametrize("language, late", [
    ("js", "Promise.resolve().then(() => mailer.send(to))"),
    ("js", "setTimeout(() => mailer.send(to), 0)"),
    ("py", "threading.Thread(target=_slow, args=(to,)).start()"),
    ("py", "pool.submit(_slow, to)"),
    ("py", "asyncio.ensure_future(_later(to))"),
    ("rb", "Thread.new { sleep 0.02; Mailer.send(to) }"),
])
def test_an_extra_or_missing_late_call_is_a_difference(project, language, late):
    project.write(f"mailer.{language}", MAILERS[language])
    for name, code in ("late", late), ("prompt", ""), ("twice", f"{late}; {late}"):
        project.write(f"{name}.{language}", PROGRAMS[language].replace("LATE", code))
    project.boundary(f"legacy: {{require: [late.{language}]}}\n" + declarations(language))
    project.freeze("--", *DRIVERS[language])
    assert sorted("".join(call["args"][0] for call in each["calls"]) for each in project.examples()) == ["aa", "bb"]
    (project.root / "sent").unlink()
    project.verify("--require", f"late.{language}")
    for name in "prompt", "twice":
        [difference] = differences(project.verify("--require", f"{name}.{language}", status=1))
        assert difference["at"].startswith("calls") and difference["count"] == 2
    assert not (project.root / "sent").exists()


@pytest.mark.parametrize("language, endless", [
    ("js", "setInterval(() => {}, 50)"),
    ("py", "threading.Thread(target=time.sleep, args=(100,)).start()"),
    ("rb", "Thread.new { sleep }"),
])
def test_work_that_never_ends_holds_no_call_up_for_good(project, language, endless):
    project.write(f"mailer.{language}", MAILERS[language])
    project.write(f"old.{language}", PROGRAMS[language].replace("LATE", ""))
    project.write(f"new.{language}", PROGRAMS[language].replace("LATE", endless))
    project.boundary(f"legacy: {{require: [old.{language}]}}\n" + declarations(language))
    project.freeze(inputs=[{"op": "order", "args": [n]} for n in range(400)])
    project.verify("--require", f"new.{language}")
    assert "followed for about a second" in project.run("assumptions").stdout


@pytest.mark.parametrize("runtime", [old("python2"), old("ruby"), old("node")])
def test_on_the_oldest_runtimes(project, runtime):
    language, source = {
        "python2": ("py", "import threading, mailer\n"
                          "def order(to):\n    mailer.send(to)\n"
                          "    threading.Timer(0.02, mailer.send, [to]).start()\n"),
        "ruby": ("rb", PROGRAMS["rb"].replace("LATE", "Thread.start(to) { |who| sleep 0.02; Mailer.send(who) }")),
        "node": ("js", PROGRAMS["js"].replace("LATE", "setTimeout(mailer.send, 0, to)")),
    }[runtime.rpartition("/")[2]]
    project.write(f"mailer.{language}", MAILERS[language])
    project.write(f"late.{language}", source)
    project.boundary(f"legacy: {{require: [late.{language}], runtime: [{runtime}]}}\n" + declarations(language))
    words = ["-c", "import late; late.order('a'); late.order('b')"] if language == "py" else DRIVERS[language][1:]
    assert "noise" not in project.freeze("--", runtime, *words).stdout
    assert [len(each["calls"]) for each in project.examples()] == [2, 2]
