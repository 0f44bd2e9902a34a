"""`record -- DRIVER` captures the invocations of a `program:` legacy, and the driver notices nothing."""

import subprocess

import pytest

TOOL = """
    #!/usr/bin/env python3
    import os
    import sys

    import casing

    mode, *names = sys.argv[1:]
    if mode == "pipe":
        sys.stdout.buffer.write(sys.stdin.buffer.read().upper())
    elif mode == "copy":
        text = casing.loud(open(names[0]).read())
        open(names[1].split("=")[-1], "w").write(text)
    elif mode == "rates":
        print(open(os.path.abspath("data/rates.txt")).read())
    elif mode == "edit":
        text = open(names[0]).read()
        open(names[0], "w").write(text + "!")
    elif mode == "variable":
        sys.exit(0 if "MODE" in os.environ else 4)
    else:
        sys.exit(3)
"""


@pytest.fixture
def tool(project):
    project.write("tool.py", TOOL).chmod(0o755)
    project.write("casing.py", "def loud(text):\n    return text.upper()\n")
    project.boundary("legacy: {program: [python3, tool.py]}\nsubjects: {Tool: }")
    return project


def capture(project, script):
    project.write("drive.sh", script)
    done = project.freeze("--explore", 0, "--", "bash", "drive.sh")
    return done, {" ".join(each["args"][0]["argv"]): each for each in project.examples()}


@pytest.mark.parametrize("program", ["[python3, tool.py]", "[./tool.py]"])
def test_every_way_to_call_it_is_seen_and_nothing_else(tool, program):
    tool.boundary(f"legacy: {{program: {program}}}\nsubjects: {{Tool: }}")
    _, examples = capture(tool, """
        python3 tool.py a; ./tool.py b; "$PWD/tool.py" c; /usr/bin/python3 -W ignore ./tool.py d
        mkdir -p bin; ln -s ../tool.py bin/tool; PATH=$PWD/bin:$PATH tool e
        (cd bin; env -i /usr/bin/python3 ../tool.py f) &
        python3 -c 'import subprocess; subprocess.run(["./tool.py", "g"])'
        wait
        cat tool.py h; touch other.py; python3 other.py tool.py i; python3 -m py_compile tool.py
    """)
    assert sorted(examples) == list("abcdefg")
    assert {each["return"]["exit"] for each in examples.values()} == {3}


def test_stdin_is_what_it_read_and_the_driver_keeps_the_rest(tool):
    done, examples = capture(tool, r"""
        printf 'piped\xff' | ./tool.py pipe 1 | tr -d '\377'
        printf 'skipped\nfrom a file\n' > in.txt
        { read -r; ./tool.py pipe 2; } < in.txt
        printf 'x\ny\n' | while read -r name; do ./tool.py "$name"; echo "$name ended with $?"; done
        head -c 300000 /dev/zero | tr '\0' a | ./tool.py pipe 3 | wc -c
    """)
    assert done.stdout.startswith("PIPEDFROM A FILE\nx ended with 3\ny ended with 3\n300000\n")
    assert {argv: each["args"][0]["stdin"] for argv, each in examples.items()} == {
        "pipe 1": {"$bytes": "cGlwZWT/"}, "pipe 2": "from a file\n", "pipe 3": "a" * 300000, "x": "", "y": ""}


def test_input_files_replay_in_a_fresh_folder(tool):
    tool.write("data/rates.txt", "5%")
    tool.write("note.txt", "hi")
    tool.write("stale.txt", "HI")
    _, examples = capture(tool, """
        set -e
        away=$(mktemp -d); mkdir "$away/out" made; echo -n far > "$away/note.txt"
        ./tool.py rates
        ./tool.py copy "$PWD/note.txt" stale.txt
        ./tool.py copy "$away/note.txt" "--to=$away/out/far.txt"
        ./tool.py copy <(echo -n streamed) made/near.txt
        ./tool.py edit note.txt
        ./tool.py /no/such/file /usr || rm -r "$away"
    """)
    assert {argv: (each["args"][0]["files"], each["return"]["files"]) for argv, each in examples.items()} == {
        "rates": ({"data/rates.txt": "5%"}, {}),
        "copy note.txt stale.txt": ({"note.txt": "hi"}, {"stale.txt": "HI"}),
        "copy 2/note.txt --to=far.txt": ({"2/note.txt": "far"}, {"far.txt": "FAR"}),
        "copy fd-63 made/near.txt": ({"fd-63": "streamed", "made/.keep": ""}, {"made/near.txt": "STREAMED"}),
        "edit note.txt": ({"note.txt": "hi"}, {"note.txt": "hi!"}),
        "/no/such/file /usr": ({}, {}),
    }
    tool.adapter("replacement: {program: [python3, tool.py]}")
    tool.verify()
    tool.write("casing.py", "def loud(text):\n    return text.title() + ''\n")
    tool.verify(status=1)


def test_what_does_not_replay_is_left_out_and_listed(tool):
    done, examples = capture(tool, "MODE=1 ./tool.py variable; ./tool.py rates || true")
    assert list(examples) == ["rates"]
    assert "status 0 in the driver, but with 4 in a fresh folder" in done.stdout
    assert "the driver set MODE" in done.stdout


def test_a_static_executable_with_threads_and_children(project):
    project.write("sum.c", """
        #include <pthread.h>
        #include <stdio.h>
        #include <stdlib.h>
        static void *show(void *name) { int n; if (fscanf(fopen(name, "r"), "%d", &n)) printf("%d", n); return 0; }
        int main(void) {
          pthread_t thread;
          pthread_create(&thread, 0, show, "a.dat");
          pthread_join(thread, 0);
          fflush(stdout);
          return system("cat b.dat -");
        }
    """)
    subprocess.run(["cc", "-static", "-pthread", "-o", "sum", "sum.c"], cwd=project.root, check=True)
    project.write("a.dat", "1")
    project.write("b.dat", "2")
    project.boundary("legacy: {program: [./sum]}\nsubjects: {Sum: }")
    _, examples = capture(project, "echo 3 | ./sum")
    assert examples[""]["args"] == [{"argv": [], "stdin": "3\n", "files": {"a.dat": "1", "b.dat": "2"}}]
    assert examples[""]["return"]["stdout"] == "123\n"


def test_signals_and_job_control_work_in_the_driver(tool):
    done, _ = capture(tool, """
        ./tool.py a
        sleep 60 & kill -STOP $!
        until grep -qi 'State:.t' /proc/$!/status; do :; done
        kill -CONT $!; kill -TERM $!; wait $!; echo "sleep ended with $?"
    """)
    assert "sleep ended with 143" in done.stdout


def test_a_driver_that_never_runs_it_or_fails(tool):
    assert "none of its processes ran `python3 tool.py`" in tool.run("record", "--", "true", status=2).stderr
    failed = tool.run("record", "--explore", 0, "--", "./tool.py", "a", status=2)
    assert "Recorded 1 call" in failed.stdout and "the driver exited with status 3" in failed.stderr


def shell_tool(project, body):
    project.write("tool.sh", "#!/bin/sh\n" + body).chmod(0o755)
    project.boundary("legacy: {program: [./tool.sh]}\nsubjects: {Tool: }")


@pytest.mark.parametrize("body, change, files", [
    ("[ -e lock ] && echo locked || echo running", "echo pid > lock", {"lock": "...."}),
    ("[ -d spool ] && echo there", "mkdir spool", {"spool/.keep": ""}),
    ("echo in/*", "mkdir in; echo private > in/a", {"in/a": ""}),
    ("mkdir lock 2>/dev/null || echo locked", ":", {"lock/.keep": ""}),
    ("set -C; (: > lock) 2>/dev/null || echo locked", ":", {"lock": ""}),
    ('[ -s "$1" ] && echo again; echo text > "$1"', ":", {"out": "....."}),
])
def test_what_it_only_probed_or_listed_is_an_input(project, body, change, files):
    shell_tool(project, body)
    done, _ = capture(project, f"./tool.sh out; {change}; ./tool.sh out")
    examples = sorted(project.examples(), key=lambda each: len(each["args"][0]["files"]))
    assert [each["args"][0]["files"] for each in examples] == [{}, files]
    assert done.stdout.startswith("".join(each["return"]["stdout"] for each in examples))
    assert "uncaptured" not in project.read(".understudy/spec_bundle.yml")


@pytest.mark.parametrize("reaction, gap", [("exit 5", "status 5 in the driver"), ("echo locked", "printed other text")])
def test_one_input_with_two_outcomes_is_a_gap(project, tmp_path_factory, reaction, gap):
    lock = tmp_path_factory.mktemp("elsewhere") / "lock"
    shell_tool(project, f"if [ -e {lock} ]; then {reaction}; fi")
    done, examples = capture(project, f"./tool.sh; touch {lock}; ./tool.sh; rm {lock}")
    assert gap in done.stdout and list(examples) == [""]


def test_modes_and_empty_folders_are_a_listed_assumption(project):
    shell_tool(project, "mkdir empty; ln -s there here")
    _, examples = capture(project, "./tool.sh")
    assert examples[""]["return"]["files"] == {"here": {"link": "there"}}
    assert "modes, owners, times and empty folders are not observed" in project.run("assumptions").stdout
