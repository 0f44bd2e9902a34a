"""Prints this Python's version, and then NAME==VERSION for each installed package.

A package that the files below the working folder import, or that the argument names, is printed again after a "+".
"""

import os
import re
import sys

MYPY = False
if MYPY:
    from typing import Any, Iterator, List, Set, Tuple

IMPORT = re.compile(r"^[ \t]*(?:from[ \t]+(\w+)[\w.]*[ \t]+import|import[ \t]+([\w., \t]+))", re.M)


def imported():
    # type: () -> Set[str]
    names = set(os.path.basename(word).split(".")[0] for word in sys.argv[1].split())
    for folder, folders, files in os.walk("."):
        folders[:] = [name for name in folders if name[0] != "." and name not in ("site-packages", "node_modules")]
        for path in [os.path.join(folder, name) for name in files if name.endswith(".py")]:
            if not os.path.isfile(path):
                continue
            with open(path, "rb") as source:
                for one, several in IMPORT.findall(source.read().decode("utf-8-sig", "replace")):
                    names.update(part.strip().split(".")[0].split(" ")[0] for part in (one or several).split(","))
    return names


def installed():
    # type: () -> Iterator[Tuple[str, str, List[str]]]
    """Each package's name, version and top-level modules, in the order that imports find them."""
    sys.path[:] = [folder for folder in sys.path if folder]  # the project itself is copied, not installed
    if sys.version_info >= (3, 8):
        from importlib.metadata import distributions
        for each in distributions():
            listed = (each.read_text("top_level.txt") or "").split()
            yield each.metadata["Name"], each.version, listed or [
                path.parts[0].split(".")[0] for path in each.files or () if path.suffix in (".py", ".so")]
        return
    try:
        resources = __import__("pkg_resources")  # type: Any
    except ImportError:
        return
    for old in resources.working_set:
        has_list = old.has_metadata("top_level.txt")
        yield old.project_name, old.version, old.get_metadata("top_level.txt").split() if has_list else [old.key]


print("%d.%d.%d" % sys.version_info[:3])
used, seen = imported() - set(["", "test", "tests"]), set(["pip", "python", "wsgiref"])
for name, version, modules in installed():
    if name and name.lower() not in seen:
        seen.add(name.lower())
        print("%s==%s" % (name, version))
        if used.intersection(modules):
            print("+%s==%s" % (name, version))
