"""understudy's Python shim, and the setup that it was started with.

It is compiled afresh on every run, so what a plain call does not need is imported where it is first used.
"""

import os

from .wire import parse

with open(os.environ["UNDERSTUDY_SETUP"], "rb") as setup_file:
    SETUP = parse(setup_file.read().strip())
