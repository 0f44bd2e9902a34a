"""Kills, full disks, rivals and wild subjects lose nothing and pass nothing; and files work as people save them."""

import json
import random
import resource
import signal
import subprocess
import time

import pytest

from project import BIN, Project, differences

STORED = ["corpus.jsonl", "spec_bundle.yml", "waivers.yml"]


def calls(numbers):
    return [{"op": "double", "args": [n]} for n in numbers]


def write_inputs(project, name, numbers):
    project.write(name, "".join(json.dumps(call) + "\n" for call in calls(numbers)))


def start(project, *words, limits=()):
    def limit():
        for kind, most in limits:
            resource.setrlimit(kind, (most, most))

    return subprocess.Popen([BIN / "understudy", *words], cwd=project.root, env=project.environment, preexec_fn=limit,
                            stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)


def contents(project):
    return {name: project.read(f".understudy/{name}") for name in STORED}


def restore(project, files):
    for name, text in files.items():
        project.write(f".understudy/{name}", text)


def litter(project):
    return [*(project.root / "scratch").iterdir(), *(project.root / ".understudy").glob("*.tmp")]


@pytest.fixture
def frozen(project):
    (project.root / "scratch").mkdir()
    project.environment["TMPDIR"] = str(project.root / "scratch")
    project.write("legacy.py", "def double(n):\n    return 2 * n\n")
    project.boundary("legacy: {require: [legacy.py]}\nsubjects: {Maths: }")
    project.freeze(inputs=calls(range(20)))
    return project


@pytest.fixture
def commands(frozen):
    """By tool, a command that would change a stored file."""
    frozen.write("new.py", "def double(n):\n    return None if n == 3 else str(n) if n == 4 else 2 * n\n")
    first, second = (each["id"] for each in differences(frozen.verify("--require", "new.py", status=1)))
    frozen.run("approve", first, "--reason", "meant", "--approved-by", "ann")
    write_inputs(frozen, "more.jsonl", range(4000))
    frozen.run("record", "--inputs", "more.jsonl", "--explore", 0)
    write_inputs(frozen, "more.jsonl", range(5000))
    return {"record": ["record", "--inputs", "more.jsonl", "--explore", "0"], "synthesize": ["synthesize"],
            "approve": ["approve", second, "--reason", "x" * 100_000, "--approved-by", "ann"]}


@pytest.mark.parametrize("tool", ["record", "synthesize", "approve"])
def test_a_tool_that_is_stopped_at_any_point_leaves_each_file_old_or_new(frozen, commands, tool):
    before, began = contents(frozen), time.monotonic()
    frozen.run(*commands[tool])
    after, span = contents(frozen), time.monotonic() - began
    assert after != before
    chance = random.Random(tool)
    for number in 4 * [signal.SIGINT] + 4 * [signal.SIGKILL]:
        restore(frozen, before)
        run = start(frozen, *commands[tool])
        time.sleep(chance.uniform(0, span))
        run.send_signal(number)
        run.communicate(timeout=60)
        assert contents(frozen) in (before, after)
        assert number == signal.SIGKILL or litter(frozen) == []


@pytest.mark.parametrize("tool", ["record", "synthesize", "approve"])
def test_a_full_disk_is_an_error_that_loses_nothing(frozen, commands, tool):
    before = contents(frozen)
    for size in 100, 90_000:
        run = start(frozen, *commands[tool], limits=[(resource.RLIMIT_FSIZE, size)])
        assert "cannot write: File too large" in run.communicate(timeout=60)[1] and run.returncode == 2
        assert contents(frozen) == before and litter(frozen) == []


def test_a_full_disk_under_a_driver_does_not_shrink_the_corpus(frozen):
    frozen.write("drive.py", """
        import legacy, resource
        resource.setrlimit(resource.RLIMIT_FSIZE, (400, 400))
        for n in range(20):
            legacy.double(n)
    """)
    frozen.run("record", "--explore", 0, "--", "python3", "drive.py", status=None)
    assert frozen.read(".understudy/corpus.jsonl").count('"op":"double"') == 20


def test_recordings_at_once_lose_nothing(frozen):
    for n in 1, 2, 3:
        write_inputs(frozen, f"{n}.jsonl", range(1000 * n, 1000 * n + 500))
    runs = [start(frozen, "record", "--append", "--explore", "0", "--inputs", f"{n}.jsonl") for n in (1, 2, 3)]
    assert [run.communicate(timeout=60) and run.returncode for run in runs] == [0, 0, 0]
    frozen.run("synthesize")
    assert len(frozen.examples()) == 1520


WILD_SERVER = """
    import json, os, random, resource, sys, time
    held = []
    for line in sys.stdin:
        request = json.loads(line)
        n = (request["args"] or [-1])[0]
        reply = json.dumps({"id": request["id"], "return": 2 * n if n >= 0 else {"protocol": 1}})
        if n in (7, 8):
            FAULT
        print(reply, *held, sep="\\n", flush=True)
        held.clear()
"""


@pytest.mark.parametrize("fault", [
    "os.write(1, random.Random(1).randbytes(5000))",
    "held.append(reply); continue",
    "print(reply)",
    "os.write(1, reply[:-3].encode()); os._exit(0)",
    "os.fork() and os._exit(0); time.sleep(100)",
    "os.close(0); time.sleep(100)",
    "while True: os.write(2, b'x' * 65536); time.sleep(0.001)",
    "while True: os.write(1, b' '); time.sleep(0.01)",
    "while True: print(flush=True); time.sleep(0.01)",
    "resource.setrlimit(resource.RLIMIT_AS, (2**27, 2**27)); bytearray(2**30)",
    "os.path.exists('died') or (open('died', 'w'), os.kill(os.getpid(), 9))",
    "os.kill(os.getpid(), 19)",
])
def test_a_wild_server_neither_passes_nor_hangs(frozen, fault):
    frozen.write("server.py", WILD_SERVER.replace("FAULT", fault))
    frozen.adapter("replacement: {server: [python3, -S, server.py]}")
    assert frozen.run("verify", "--timeout", 0.3, status=None).returncode in (1, 3)
    assert litter(frozen) == []


def test_the_wild_server_passes_without_a_fault(frozen):
    frozen.write("server.py", WILD_SERVER.replace("FAULT", "pass"))
    frozen.adapter("replacement: {server: [python3, -S, server.py]}")
    frozen.verify()


@pytest.mark.parametrize("body", ["exec yes", "exec yes >&2", "exec >&- 2>&-; sleep 100", "sleep 100 & kill -9 $$"])
def test_a_wild_program_differs(project, body):
    project.boundary("legacy: {program: ['true']}\nsubjects: {Tool: }")
    project.freeze(inputs=[{"op": "run", "args": [{"argv": []}]}])
    project.adapter(f"replacement: {{program: [sh, -c, '{body}']}}")
    project.verify("--timeout", 0.3, status=1)


ALIASES = "a: &a [x, x]\n" + "".join(f"{b}: &{b} [{f'*{a}, ' * 9}]\n" for a, b in zip("abcdefghijk", "bcdefghijkl"))
RECORD = ["record", "--inputs", "inputs.jsonl"]


@pytest.mark.parametrize("name, text, words, message", [
    ("inputs.jsonl", None, RECORD, "longer than 64 MiB"),
    (".understudy/corpus.jsonl", None, ["synthesize"], "longer than 64 MiB"),
    (".understudy/spec_bundle.yml", None, ["verify", "--require", "legacy.py"], "longer than 64 MiB"),
    ("inputs.jsonl", '{"op": "double", "args": ' + "[" * 1_000_000, RECORD, "nested more than 1000"),
    (".understudy/boundary.yml", "legacy: " + "[" * 1_000_000, RECORD, "nested more than 400"),
    (".understudy/boundary.yml", "legacy: &a [*a]", RECORD, "nested more than 400"),
    (".understudy/boundary.yml", "{legacy: {}},", RECORD, "1:13: not valid YAML: a stray comma"),
    (".understudy/boundary.yml", ALIASES, RECORD, "aliases make"),
], ids=range(8))
def test_input_past_a_limit_is_refused_within_little_memory(frozen, name, text, words, message):
    with open(frozen.root / name, "w") as file:
        file.truncate(2**32) if text is None else file.write(text)
    run = start(frozen, *words, limits=[(resource.RLIMIT_DATA, 400 << 20), (resource.RLIMIT_CPU, 5)])
    assert message in run.communicate(timeout=60)[1] and run.returncode == 2


@pytest.mark.parametrize("name, source", [
    ("neu größe.py", "def weite(text):\n    return text.upper() + 'é'\n"),
    ("neu größe.js", "exports.weite = (text) =>\n  text.toUpperCase() + 'é';\n"),
    ("neu größe.rb", "def weite(text)\n  text.upcase + 'é'\nend\n"),
])
def test_files_as_people_save_them_anywhere(tmp_path, name, source):
    project = Project(tmp_path / "Проект (copy 2)")

    def save(path, text):
        project.write(path, "").write_bytes(("\ufeff" + text.replace("\n", "\r\n\r\n").rstrip()).encode())

    save("alt é/größe.py", "def größe(text):\n    return text.upper() + 'é'\n")
    save(name, source)
    save(".understudy/boundary.yml", "# für uns\nlegacy:\n  require:\n    - alt é/größe.py\nsubjects:\n  Maße:\n")
    save(".understudy/adapter.yml",
         f"replacement:\n  require: [{name}]\nsubjects:\n  Maße:\n    operations:\n      größe:\n        call: weite\n")
    save("meine Aufrufe é.jsonl", '{"op": "größe", "args": ["iä"]}\n{"subject": "Maße", "op": "größe", "args": ["日本"]}')
    project.environment.update(LC_ALL="C", TZ="Pacific/Chatham")
    project.freeze("--inputs", "meine Aufrufe é.jsonl")
    assert sorted(each["return"] for each in project.examples()) == ["IÄé", "日本é"]
    project.environment.update(LC_ALL="tr_TR.ISO-8859-9", TZ="America/St_Johns")
    assert project.verify()["checks"][0]["cases"] == 2
