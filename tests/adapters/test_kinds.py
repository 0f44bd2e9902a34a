"""Programs that are no shim: `server:`, `command:` and `program:`."""

import pytest

from project import differences

SERVER = """
    import json, sys
    objects = {}
    def answer(r):
        if r["op"] == "$new":
            objects[r["on"]] = r["args"][0]
        elif r["op"] == "$drop":
            del objects[r["on"]]
        elif r["op"] == "add":
            objects[r["on"]] += r["args"][0]
            return objects[r["on"]]
        else:
            return {"square": lambda n: n * n}[r["op"]](*r["args"])
    for line in sys.stdin:
        request = json.loads(line)
        try:
            reply = {"return": answer(request)}
        except Exception as error:
            reply = {"error": {"type": type(error).__name__, "message": str(error)}}
        print(json.dumps({**reply, "id": request["id"]}), flush=True)
"""
SQUARES = [{"subject": "Maths", "op": "square", "args": [n]} for n in (2, 2**100, -3)]
TRACE = [{"subject": "Sum", "op": op, "on": 7, "args": [n]} for op, n in (("$new", 1), ("add", 2), ("add", 3))]


def test_a_server_as_legacy_and_as_replacement(project):
    project.write("server.py", SERVER)
    project.boundary("legacy: {server: [python3, server.py]}\nsubjects: {Maths: , Sum: }")
    project.freeze("--explore", 0, inputs=SQUARES + TRACE)
    project.adapter("replacement: {server: [python3, server.py]}")
    assert [check["cases"] for check in project.verify()["checks"]] == [3, 2]
    project.write("server.py", SERVER.replace('+= r["args"][0]', '+= min(r["args"][0], 2)'))
    [difference] = differences(project.verify(status=1))
    assert difference["input"]["steps"] == [{"op": "add", "args": [2]}, {"op": "add", "args": [3]}]
    assert (difference["legacy"], difference["replacement"]) == ({"return": 6}, {"return": 5})


@pytest.fixture
def squares(project):
    project.write("legacy.py", "def square(n):\n    return n * n\n")
    project.boundary("legacy: {require: [legacy.py]}\nsubjects: {Maths: }")
    project.freeze("--explore", 0, inputs=SQUARES)
    return project


@pytest.mark.parametrize("misbehaviour, cause", [
    ("print('debug', flush=True)", "no reply"),
    ("request['id'] += 1", "its id should be"),
    ("reply = {}", "neither"),
    ("sys.stdout.close(); sys.stdin.read()", "closed its output"),
    ("[sys.stdout.write('x' * 2**20) for _ in iter(int, 1)]", "more than 64 MiB"),
])
def test_a_server_that_breaks_the_protocol(squares, misbehaviour, cause):
    fault = f"        if request['args'] == [2]: {misbehaviour}\n        print("
    squares.write("server.py", SERVER.replace("        print(", fault).replace("sys.stdout.close()", "os.close(1)")
                  .replace("import json", "import os, json"))
    squares.adapter("replacement: {server: [python3, server.py]}")
    [difference] = differences(squares.verify(status=1))
    assert difference["input"] == {"args": [2]}
    assert cause in difference["replacement"]["crash"]


def test_a_server_that_will_not_start(squares):
    squares.adapter("replacement: {server: [sh, -c, 'echo no licence >&2; exit 4']}")
    assert "status 4; it last wrote:\nno licence" in squares.run("verify", status=2).stderr


def test_a_command(squares):
    squares.adapter("replacement: {command: [ruby, square.rb]}")
    script = "require 'json'\nn = JSON.parse($stdin.read)['args'][0]\nputs JSON.pretty_generate(return: n * n)\n"
    squares.write("square.rb", script)
    squares.verify()
    squares.write("square.rb", script.replace("puts", "exit if n < 0\nputs"))
    assert "without a reply" in differences(squares.verify(status=1))[0]["replacement"]["crash"]


def test_a_command_line_program(project):
    project.write("old.sh", 'sort "$1" > sorted.txt; rm "$1"; tr a-z A-Z; exit 3')
    project.boundary("legacy: {program: [sh, old.sh]}\nsubjects: {Tool: }")
    run = {"argv": ["in/a b"], "stdin": {"$bytes": "Yf8="}, "files": {"in/a b": "b\na\n"}}
    project.freeze("--explore", 0, inputs=[{"op": "run", "args": [run]}])
    assert project.examples()[0]["return"] == {
        "stdout": {"$bytes": "Qf8="}, "stderr": "", "exit": 3, "files": {"in/a b": None, "sorted.txt": "a\nb\n"}}
    project.write("new.sh", project.read("old.sh").replace("sort ", "sort -r "))
    project.adapter("replacement: {program: [sh, new.sh]}")
    assert differences(project.verify(status=1))[0]["at"] == 'return.files["sorted.txt"]'


def test_a_program_s_files_stay_in_its_folder(project):
    project.boundary("legacy: {program: [cat]}\nsubjects: {Tool: }")
    project.write("inputs.jsonl", '{"op": "run", "args": [{"files": {"../out": "x"}}]}')
    assert "inside its folder" in project.run("record", "--inputs", "inputs.jsonl", status=2).stderr


def test_a_program_s_text_gets_a_line_diff_and_its_bytes_a_hex_diff(project):
    project.write("old.sh", r"printf 'one\ntwo\nthree\n'; printf 'A\377\001' > out.bin")
    project.write("new.sh", project.read("old.sh").replace("two", "2").replace("001", "002"))
    project.boundary("legacy: {program: [sh, old.sh]}\nsubjects: {Tool: }")
    project.adapter("replacement: {program: [sh, new.sh]}")
    project.freeze("--explore", 0, inputs=[{"op": "run", "args": [{}]}])
    lines = [" ".join(line.split()) for line in project.run("verify", status=1).stdout.splitlines()]
    assert {"1 | one", "- 2 | two", "+ 2 | 2", "- 000000 | 41 ff 01 |A..|", "+ 000000 | 41 ff 02 |A..|"} <= set(lines)
