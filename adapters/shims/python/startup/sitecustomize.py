"""Starts recording in every Python process that has this folder on PYTHONPATH, then runs the sitecustomize
that this one hides."""

import os
import sys


def start():
    # type: () -> None
    here = os.path.dirname(os.path.abspath(__file__))
    sys.path[:] = [entry for entry in sys.path if os.path.abspath(entry) != here]
    if os.path.isfile(os.environ.get("UNDERSTUDY_SETUP", "")):
        sys.path.insert(0, os.path.dirname(here))
        try:
            import understudy_shim
        finally:
            del sys.path[0]
        if understudy_shim.SETUP["output"] is not None:
            from understudy_shim import driver
            driver.watch()

    this = sys.modules.pop("sitecustomize")
    try:
        __import__("sitecustomize")
    except ImportError as error:
        if "sitecustomize" not in str(error):
            raise
    finally:
        sys.modules.setdefault("sitecustomize", this)


start()
