"""Checks each front end's formulas against the real interpreter or compiler, on random programs.

For a longer search, set UNDERSTUDY_RANDOM_SEEDS to a number of files for each language.
"""

import os

import pytest

from history import commit
from random_programs import FILES, LANGUAGES, programs

SEEDS = int(os.environ.get("UNDERSTUDY_RANDOM_SEEDS", 0))
FUNCTIONS = 40 if SEEDS else 10


@pytest.mark.parametrize("seed", range(SEEDS or 1))
@pytest.mark.parametrize("language", LANGUAGES)
def test_formulas_agree_with_the_real_programs(project, language, seed):
    for text in programs(language, seed, FUNCTIONS):
        commit(project, {FILES[language]: text})
    checks = project.report("pr", "--budget", 2, status=None)["checks"]
    assert len(checks) == FUNCTIONS
    assert [check for check in checks if check["differences"] or "is wrong" in (check["reason"] or "")] == []
    assert sum(check["cases"] > 0 for check in checks) >= FUNCTIONS * 0.8
