"""Hears of modules as they finish loading, and imports the standard library past files that shadow it."""

import os
import sys

MYPY = False
if MYPY:
    from typing import Any, Callable, Dict, List, Set, Tuple

SHIM = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
PACKAGE = sys.modules[__name__.partition(".")[0]]
ADDED = [os.path.abspath(entry) for entry in os.environ.get("PYTHONPATH", "").split(os.pathsep)] + [SHIM]
STANDARD_PATH = [entry for entry in sys.path if os.path.abspath(entry) not in ADDED]

listeners = []  # type: List[Tuple[Callable[[str, str], bool], Callable[[Any], None]]]
standard_modules = {}  # type: Dict[str, Any]


def source_of(module):
    # type: (Any) -> str
    """The module's file, or "". A lazy module is not woken."""
    try:
        path = object.__getattribute__(module, "__dict__").get("__file__") or ""
    except AttributeError:
        return ""
    return str(path[:-1] if path.endswith((".pyc", ".pyo")) else path)


def standard(name):
    # type: (str) -> Any
    if name not in standard_modules:
        path, sys.path = sys.path, STANDARD_PATH[:]
        hidden = {key: sys.modules.pop(key) for key, module in list(sys.modules.items()) if shadows(key, module)}
        try:
            __import__(name, level=0)
            standard_modules[name] = sys.modules[name]
        finally:
            sys.path = path
            sys.modules.update(hidden)
    return standard_modules[name]


def keep_shim():
    # type: () -> None
    """Tests that restore sys.modules drop the shim's modules, and a lazy import would then load a second copy."""
    for module in list(vars(PACKAGE).values()):
        if isinstance(module, type(sys)) and module.__name__.startswith(PACKAGE.__name__):
            sys.modules.setdefault(module.__name__, module)
    sys.modules.setdefault(PACKAGE.__name__, PACKAGE)


def shadows(name, module):
    # type: (str, Any) -> bool
    path = source_of(module)
    if not path or path.startswith(tuple(STANDARD_PATH)):
        return False
    twin = os.path.join(os.path.dirname(os.__file__), name.partition(".")[0])
    return os.path.exists(twin + ".py") or os.path.exists(os.path.join(twin, "__init__.py"))


def announce(name, module):
    # type: (str, Any) -> None
    for wants, listener in listeners[:]:
        if wants(name, source_of(module)):
            tell(listener, module)


def tell(listener, module):
    # type: (Callable[[Any], None], Any) -> None
    try:
        listener(module)
    except Exception as error:
        os.write(2, ("understudy: cannot observe %r: %r\n" % (module, error)).encode("utf-8"))


def listen(wants, listener):
    # type: (Callable[[str, str], bool], Callable[[Any], None]) -> None
    """Calls the listener with each module, loaded now or later, whose name and file it wants."""
    if not listeners:
        intercept()
    listeners.append((wants, listener))
    for name, module in list(sys.modules.items()):
        if module is not None and wants(name, source_of(module)):
            tell(listener, module)


def after_import(wanted, member, listener):
    # type: (str, str, Callable[[Any], None]) -> None
    """Listens for one module, which is told from a user's file of the same name by a member that it has."""
    listen(lambda name, path: name == wanted, lambda module: listener(module) if hasattr(module, member) else None)


if sys.version_info[0] == 2:
    def intercept():
        # type: () -> None
        import __builtin__
        import imp
        known = set(sys.modules)  # type: Set[str]
        loading = {}  # type: Dict[int, List[List[str]]]
        get_ident = __import__("thread").get_ident

        def newcomers():
            # type: () -> List[str]
            if len(known) == len(sys.modules):
                return []
            names = [name for name in sys.modules.keys() if name not in known]
            known.clear()
            known.update(sys.modules)
            return names

        def announcing(load):
            # type: (Any) -> Any
            def load_and_announce(*args, **kwargs):
                # type: (*Any, **Any) -> Any
                # A module is in sys.modules while it still runs. It is complete when the import that began it returns.
                stack = loading.setdefault(get_ident(), [[]])
                stack[-1].extend(newcomers())
                stack.append([])
                try:
                    return load(*args, **kwargs)
                finally:
                    for name in stack.pop() + newcomers():
                        if sys.modules.get(name) is not None:
                            announce(name, sys.modules[name])
            return load_and_announce

        __builtin__.__import__ = announcing(__builtin__.__import__)
        imp.load_source = announcing(imp.load_source)
        imp.load_module = announcing(imp.load_module)
else:
    class Announcing(object):
        """A loader's exec_module. Modules that nobody listens for get the real one, and so no extra stack frame."""

        def __init__(self, real):
            # type: (Any) -> None
            self.real = real

        def __get__(self, loader, kind=None):
            # type: (Any, Any) -> Any
            execute = self.real.__get__(loader, kind)
            name, path = getattr(loader, "name", ""), str(getattr(loader, "path", ""))
            if loader is None or not any(wants(name, path) for wants, _ in listeners):
                return execute

            def exec_module(module):
                # type: (Any) -> None
                execute(module)
                announce(name, module)
            return exec_module

    def intercept():
        # type: () -> None
        machinery = sys.modules["_frozen_importlib_external"]
        for loader in machinery.SourceFileLoader, machinery.SourcelessFileLoader, machinery.ExtensionFileLoader:
            loader.exec_module = Announcing(loader.exec_module)


def distrust_older_bytecode():
    # type: () -> None
    """Python 3 takes cached bytecode for current after an edit that keeps the source's size and second."""
    machinery = sys.modules.get("_frozen_importlib_external")  # type: Any
    if machinery is None:
        return
    real = machinery.SourceFileLoader.path_stats

    def path_stats(loader, path):
        # type: (Any, str) -> Any
        stats = real(loader, path)
        cached, edited = machinery.cache_from_source(path), stats["mtime"]
        # Files that were unpacked together may all have one time, in whole seconds.
        if edited % 1 and os.path.exists(cached) and int(edited) <= os.path.getmtime(cached) <= edited:
            raise OSError("the loader compiles a source whose time it cannot tell")
        return stats

    machinery.SourceFileLoader.path_stats = path_stats
