"""The installed tree and the packages do the main job away from the checkout."""

import re
import shutil
import subprocess

import pytest

from project import BIN, CHECKOUT

COMMANDS = re.findall(r'CommandEntry\{"(\w+)"', (CHECKOUT / "cli" / "commands.hpp").read_text())


def output(*command, **options):
    return subprocess.run(command, check=True, capture_output=True, text=True, **options).stdout


def do_the_main_job(project, tree):
    project.copy_fixture("checkout")
    for words, status in (("record --explore 0", 0), ("synthesize", 0), ("verify", 0),
                          ("verify --require broken/till.js", 1)):
        done = subprocess.run([tree / "bin" / "understudy", *words.split()], cwd=project.root,
                              env={"PATH": "/usr/bin:" + str(shutil.which("node")).rpartition("/")[0]})
        assert done.returncode == status


def test_the_installed_tree_can_be_moved(project, tmp_path_factory):
    place = tmp_path_factory.mktemp("install")
    output("cmake", "--install", BIN.parent, "--prefix", place / "first")
    do_the_main_job(project, (place / "first").rename(place / "else where"))


def test_the_packages(project, tmp_path_factory):
    place = tmp_path_factory.mktemp("packages")
    output("cpack", "--config", BIN.parent / "CPackConfig.cmake", "-B", place)
    [deb], [archive] = place.glob("*.deb"), place.glob("*.tar.gz")
    assert "libtinyxml2" in output("dpkg-deb", "--field", deb, "Depends")
    output("dpkg-deb", "--extract", deb, place / "deb")
    do_the_main_job(project, place / "deb" / "usr")
    output("tar", "-C", place, "-xf", archive)
    do_the_main_job(project, place / archive.name.removesuffix(".tar.gz"))


@pytest.mark.parametrize("name", ["understudy", "understudy-record"])
def test_the_recorder_needs_no_library(name):
    assert "There is no dynamic section" in output("readelf", "--dynamic", BIN / name)


def test_every_command_has_help_with_an_example_and_a_place_in_the_manual(project):
    manual = (CHECKOUT / "docs" / "commands.md").read_text()
    for command in COMMANDS:
        assert f"Example:\n  understudy {command}" in project.run(command, "--help").stdout
        assert f"| `{command}" in manual
    assert re.fullmatch(r"understudy \d+\.\d+\.\d+\n", project.run("--version").stdout)


@pytest.mark.parametrize("typed, offered", [("ver", ["verify"]), ("verify --fail", ["--fail-under"]),
                                            ("verify --format j", ["json", "junit"])])
def test_completion(project, typed, offered):
    script = f"""source "$0"; COMP_WORDS=(understudy {typed}); COMP_CWORD={len(typed.split())}
                 _understudy; echo "${{COMPREPLY[@]}}" """
    completion = CHECKOUT / "packaging" / "completion.bash"
    assert output("bash", "-c", script, completion, env=project.environment).split() == offered
