"""An invented input cannot change a file outside the scratch folder, or reach the network."""

import socket

import pytest

from test_exploring import explored, gaps

# The legacy swallows the refusal, so what it then returns is not what it would really do.
LEGACY = """
    import os, socket, subprocess, tempfile

    def f(n):
        if n == 7:
            try:
                ACT
            except Exception:
                return "refused"
            return "done"
        return n
"""


@pytest.fixture
def listener():
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        yield server


def explore(project, act, *lines):
    project.freeze_python(LEGACY.replace("ACT", act), "f(1)", "\n".join(["subjects: {Lib: }", *lines]), explore=6)
    return {example["return"] for example in explored(project) if example["args"] == [7]}


@pytest.mark.parametrize("act", ["open('made', 'w')", "open('kept', 'a').write('x')", "os.remove('kept')",
                                 "os.rename('kept', 'made')", "subprocess.check_call(['rm', 'kept'])"])
def test_files_are_left_alone(project, act):
    project.write("kept", "precious")
    assert explore(project, act) == set()
    assert project.read("kept") == "precious" and not (project.root / "made").exists()
    assert "[7]" in gaps(project, "sandbox")[0]["detail"]


def test_a_listener_on_loopback_is_not_reached(project, listener):
    assert explore(project, f"socket.create_connection({listener.getsockname()})") == set()
    assert "network" in gaps(project, "sandbox")[0]["detail"]
    with pytest.raises(BlockingIOError):
        listener.accept()


def test_the_scratch_folder_and_listed_folders_are_writable(project):
    act = "tempfile.TemporaryFile().write(b'x'); open('cache/made', 'w')"
    assert explore(project, act, "sandbox: {writable: [cache]}") == {"done"}


def test_replaying_an_invented_input_is_sandboxed_too(project):
    explore(project, "pass")
    project.write("new.py", LEGACY.replace("ACT", "open('made', 'w')"))
    [check] = project.verify("--require", "new.py", status=3)["checks"]
    assert "sandbox" in check["reason"] and not (project.root / "made").exists()
    project.verify("--require", "new.py", "--allow-side-effects")
    assert (project.root / "made").exists()
