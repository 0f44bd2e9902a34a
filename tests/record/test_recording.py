"""What `record` keeps, what it leaves out, and what it says about that."""

import pytest
import yaml

from project import differences


def gaps(project, kind):
    head = yaml.safe_load(project.read(".understudy/spec_bundle.yml"))
    return [gap for gap in head.get("gaps", []) if gap["kind"] == kind]


def verify(project, old, new, status=1):
    assert old in project.read("legacy.py")
    project.write("new.py", project.read("legacy.py").replace(old, new))
    return project.verify("--require", "new.py", status=status)


@pytest.mark.parametrize("driver, cause", [
    ("pass", "none of its processes loaded legacy.py"),
    ("import legacy", "called no operation of Lib"),
    ("raise SystemExit(5)", "exited with status 5"),
])
def test_a_recording_of_nothing_is_an_error_that_says_why(project, driver, cause):
    project.freeze_python("def one():\n    return 1\n", "one()")
    before = project.read(".understudy/corpus.jsonl")
    assert cause in project.run("record", "--", "python3", "-c", driver, status=2).stderr
    assert project.read(".understudy/corpus.jsonl") == before


@pytest.mark.parametrize("words, ending, status, kept", [
    ([], "", 0, [2]), (["--append"], "", 0, [1, 2]), ([], "; exit(1)", 2, [1, 2])])
def test_the_corpus_is_replaced_or_merged(project, words, ending, status, kept):
    project.freeze_python("def same(n):\n    return n\n", "same(1)")
    driver = "import legacy; legacy.same(2)" + ending
    project.run("record", "--explore", 0, *words, "--", "python3", "-c", driver, status=status)
    project.run("synthesize")
    assert sorted(example["return"] for example in project.examples()) == kept


TICKETS = """
    import os, itertools
    numbers = itertools.count(os.getpid() * 1000)
    def pair(name):
        a, b = "t%d" % next(numbers), "t%d" % next(numbers)
        return {"name": name, "ids": [a, b, a]}
"""


def test_noise_is_listed_by_path_and_the_rest_still_counts(project):
    project.freeze_python(TICKETS, "pair('x'); pair('y')")
    [gap] = gaps(project, "noise")
    assert (gap["at"], "placeholder: true" in gap["remedy"]) == ("return.ids[*]", True)
    verify(project, "[a, b, a]", "[a, b, b]", status=0)
    assert differences(verify(project, '"name": name', '"name": 1'))[0]["at"] == "return.name"


def test_noise_must_be_there_and_takes_only_its_own_line(project):
    job = '#!/bin/sh\necho "at $(date +%T)" >report\necho "total $1" >>report\necho $$ >pid\n'
    project.write("job.sh", job).chmod(0o755)
    project.boundary("legacy: {program: [./job.sh]}\nsubjects: {Job: }")
    project.adapter("replacement: {program: [./job.sh]}")
    project.freeze(inputs=[{"op": "run", "args": [{"argv": ["7"]}]}])
    assert [gap["at"] for gap in gaps(project, "noise")] == ["return.files.pid", "return.files.report[0]"]
    for old, new, status in [("at ", "on ", 0), ("total $1", "total 8", 1), ("echo $$ >pid", "", 1)]:
        project.write("job.sh", job.replace(old, new))
        project.verify(status=status)


def test_calls_that_differ_only_as_a_rule_allows_are_no_conflict(project):
    rule = "subjects: {Lib: }\ncompare: [{path: 'return.ids[*]', placeholder: true}]"
    project.freeze_python(TICKETS, "pair('x'); pair('x')", rule)
    assert (len(project.examples()), gaps(project, "conflict")) == (1, [])


def test_a_placeholder_rule_keeps_identity(project):
    project.freeze_python(TICKETS, "pair('x'); pair('y')")
    rule = "\ncompare: [{path: 'return.ids[*]', placeholder: true}]"
    project.boundary(project.read(".understudy/boundary.yml") + rule)
    project.run("synthesize")
    assert gaps(project, "noise") == []
    assert "placeholder" in verify(project, '"t%d"', '"ticket-%d"', status=0)["rules"][0]
    verify(project, "[a, b, a]", "[a, b, b]")
    verify(project, "[a, b, a]", "[a, a, a]")
    verify(project, "[a, b, a]", "['one', 'two', 'one']")


def test_a_later_call_is_passed_the_replacement_s_own_id(project):
    project.freeze_python("""
        import os
        class Store:
            def __init__(self):
                self._rows = {}
            def put(self, value):
                key = "row-%d-%d" % (os.getpid(), len(self._rows))
                self._rows[key] = value
                return key
            def get(self, key):
                return self._rows[key]
    """, "s = Store(); a = s.put(1); s.put(2); s.get(a)", """subjects: {Store: {target: Store}}
compare: [{op: Store.put, path: return, placeholder: true}]""")
    verify(project, "row-", "id-", status=0)
    verify(project, "return self._rows[key]", "return list(self._rows.values())[-1]")


def test_module_state_is_one_trace_in_a_fresh_process(project):
    legacy = "seen = []\ndef add(n):\n    seen.append(n)\n    return len(seen)\n"
    project.freeze_python(legacy, "add(5); add(5); add(6)", "subjects: {Lib: {stateful: true}}")
    project.verify("--require", "legacy.py")
    assert len(differences(verify(project, "len(seen)", "len(set(seen))"))[0]["input"]["steps"]) == 2


def test_objects_are_followed_between_calls(project):
    project.freeze_python("""
        class Money:
            def __init__(self, cents):
                self.cents = cents
            def plus(self, other):
                return Money(self.cents + other.cents)
        def show(money):
            return "$%d" % money.cents
    """, "a = Money(1); show(a.plus(Money(2))); a.plus(a)", "subjects: {Money: {target: Money}, Lib: }")
    assert len(project.examples()) == 1
    project.verify("--require", "legacy.py")
    assert differences(verify(project, "self.cents + other.cents", "3"))[0]["at"] == "return.cents"


def test_the_clock_and_random_numbers_are_replayed_across_languages(project):
    project.freeze_python("""
        import random, time, uuid
        def session():
            return {"ends": int(time.time() * 1000 + 0.5) + 3600000, "die": random.randint(1, 6),
                    "id": str(uuid.uuid4())}
    """, "for _ in range(20): session()")
    rewrite = """exports.session = () =>
        ({ends: Date.now() + 3600000, die: Math.floor(Math.random() * 6) + 1, id: require('crypto').randomUUID()});"""
    project.write("new.js", rewrite)
    assert project.verify("--require", "new.js")["checks"][0]["cases"] == 20
    project.write("new.js", rewrite.replace("+ 3600000", "- 31536000000"))
    assert differences(project.verify("--require", "new.js", status=1))[0]["at"] == "return.ends"


def test_the_time_zone_is_applied_again(project):
    project.environment["TZ"] = "XYZ-9"
    project.freeze_python("import time\ndef hour(t):\n    return time.localtime(t).tm_hour\n", "hour(0)")
    del project.environment["TZ"]
    assert project.examples()[0]["return"] == 9
    project.verify("--require", "legacy.py")


KEY = "sk_" + "live_" + "4eC39HqLyjWDarjtT1zdp7dc"


def test_secrets_stay_out_of_every_file(project):
    project.environment["SIGNING"] = "s3cr3t-from-the-environment"
    project.freeze_python("""
        import os
        def login(user, password, card):
            return {"header": "Basic " + user + ":" + password, "last": card["pan"][-4:],
                    "secret": os.environ["SIGNING"]}
        def charge(note):
            raise ValueError("bad key in " + note)
        def lex(text):
            return [{"token": word} for word in text.split()]
    """, f"""login('ann', 'correct-horse-9', {{'pan': '4111111111111111'}}); lex('if x')
try: charge('use {KEY} now')
except ValueError: pass""", "subjects: {Lib: }\nredact: [{op: Lib.login, path: 'args[2].pan'}]")
    project.verify("--require", "legacy.py")
    report = verify(project, 'os.environ["SIGNING"]', 'os.environ["SIGNING"] + "2"')
    assert differences(report)[0]["at"] == "return.secret"
    stored = "".join(path.read_text() for path in (project.root / ".understudy").iterdir())
    for secret in ("correct-horse-9", "4111111111111111", KEY, "s3cr3t-from"):
        assert secret not in stored
    assert '[{"token":"if"},{"token":"x"}]' in stored
    assert {gap["at"] for gap in gaps(project, "secret")} == {"args[0]", "args[1]", "args[2].pan", "return.secret"}
    verify(project, '+ ":" +', '+ "/" +')
