"""Loads the program to serve as its own tests would import it, and describes it for $hello."""

import os
import sys

from . import SETUP, subjects
from .imports import source_of
from .subjects import CLASSES, ROOT, definition, is_routine, modules
from .wire import LANGUAGE

MYPY = False
if MYPY:
    from typing import Any, Dict, List, Tuple

owners = {}  # type: Dict[str, List[Any]]  # by subject
probes = None  # type: Any
if SETUP.get("probed") and sys.version_info[0] > 2:
    from .probes import install
    probes = install()


def import_name(path):
    # type: (str) -> Tuple[str, str]
    """The folder to import a file from, and its name there."""
    folder, name = os.path.split(os.path.splitext(path)[0])
    names = [] if name == "__init__" else [name]
    while os.path.isfile(os.path.join(folder, "__init__.py")) and folder != os.path.dirname(folder):
        folder, name = os.path.split(folder)
        names.insert(0, name)
    below = os.path.realpath(folder)[len(ROOT):].split(os.sep) if os.path.realpath(folder).startswith(ROOT) else []
    if below and sys.version_info[0] > 2 and is_namespace(below[0], relative=len(names) == 1):
        return ROOT[:-1], ".".join(below + names)
    return folder, ".".join(names)


def is_namespace(name, relative):
    # type: (str, bool) -> bool
    """Whether the required files use a folder of the root as a package, though it has no __init__.py."""
    openings = ("from %s." % name, "from %s " % name, "import %s." % name) + (("from .",) if relative else ())
    for path in subjects.required_files:
        with open(path, "rb") as source:
            if any(line.lstrip().startswith(openings) for line in source.read().decode("latin-1").splitlines()):
                return True
    return False


def load_file(path):
    # type: (str) -> Any
    folder, name = import_name(path)
    if folder not in sys.path:
        sys.path.insert(0, folder)
    if folder == ROOT[:-1] and not os.path.isfile(os.path.join(os.path.dirname(path), "__init__.py")):
        sys.path.append(os.path.dirname(path))
    module = sys.modules.get(name)
    if module is None and path.endswith(".py") and os.path.basename(path).count(".") == 1:
        if name not in sys.builtin_module_names:
            module = load_module(name)
    if module is not None and os.path.realpath(source_of(module)) == os.path.realpath(path):
        return module
    # No import reaches it: another module has its name, or it has none that Python would accept.
    module = subjects.Module("understudy_required_%d" % len(modules))
    module.__file__ = path
    sys.modules[module.__name__] = module
    with open(path, "rb") as source:
        exec(compile(source.read(), path, "exec", dont_inherit=True), vars(module))
    return module


def load_module(name):
    # type: (str) -> Any
    __import__(name, level=0)
    return sys.modules[name]


def load():
    # type: () -> None
    sys.path.insert(0, ROOT[:-1])
    sys.path.extend(folder for folder in [ROOT + "src"] if os.path.isdir(folder))
    sys.argv[:] = SETUP["require"][:1] or [""]
    if SETUP["externals"]:
        from . import externals
        sys.path[:0] = [import_name(entry)[0] for entry in SETUP["require"] if os.path.isabs(entry)]
        externals.import_all()
        sys.settrace(externals.attach_while_loading)
    for entry in SETUP["require"]:
        module = load_file(entry) if os.path.isabs(entry) else load_module(entry)
        modules.append(module)
        subjects.required_files.add(os.path.realpath(source_of(module)))
    if SETUP["externals"]:
        sys.settrace(None)
        externals.intercept_in(modules)
    for subject in SETUP["subjects"]:
        owners[subject] = subjects.owners_of(subject, modules)


def parameters(owner, name):
    # type: (Any, str) -> List[str]
    holder, member = definition(owner, name)
    bound = isinstance(holder, CLASSES) and not isinstance(member, staticmethod)
    return subjects.positional(member, bound or name == "__new__")


def describe(subject):
    # type: (str) -> Any
    found = owners[subject]
    if not found:
        return None
    places = subjects.operations(found, modules, None)
    places.update(subjects.operations(found, modules, SETUP["subjects"][subject]["operations"] or []))
    operations = {name: parameters(*place) for name, place in places.items()}
    if not isinstance(found[0], CLASSES):
        return {"kind": "functions", "operations": operations}
    operations["$new"] = parameters(found[0], "__init__") or parameters(found[0], "__new__")
    return {"kind": "class", "operations": operations}


def hello():
    # type: () -> Dict[str, Any]
    names = {name: "class" if isinstance(member, CLASSES) else "function" if is_routine(member) else "object"
             for module in reversed(modules) for name, member in list(vars(module).items())
             if subjects.defines(module, name)}
    return {"protocol": 1, "language": LANGUAGE, "runtime": "%d.%d.%d" % sys.version_info[:3], "keywords": True,
            "observes": True, "names": names, "subjects": {subject: describe(subject) for subject in owners},
            "files": [os.path.abspath(path) for path in map(source_of, modules) if path.endswith(".py")]}
