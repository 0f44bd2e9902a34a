"""A C program's externals, callbacks, and reads of the clock and of random sources."""

import json
import shutil
import subprocess

import pytest

from project import differences

BANK = """
    #include <stddef.h>
    typedef struct link link_t;
    struct order { const char *to; long cents; unsigned urgent : 1, done : 1; char code[4]; };
    link_t *bank_open(const char *host);
    int bank_post(link_t *link, struct order *order);
    int get_rate(const char *currency, double *rate);
    char *fetch(char *name, size_t size, const int *ids, size_t count);
"""
# Each real call leaves a line in `sent`.
LIBRARY = r"""
    #include <errno.h>
    #include <stdio.h>
    #include <stdlib.h>
    #include <string.h>
    #include "bank.h"
    void real(void) { FILE *sent = fopen("sent", "a"); fputs("x\n", sent); fclose(sent); printf("%d", rand()); }
    link_t *bank_open(const char *host) { real(); return malloc(1); }
    int bank_post(link_t *link, struct order *o) { real(); o->done = 1; strcpy(o->code, "ok"); return 7; }
    int get_rate(const char *from, double *rate) { real(); *rate = 1.5; errno = *from ? 0 : 22; return -!!errno; }
    char *fetch(char *name, size_t size, const int *ids, size_t n) { real(); strcpy(name, "ann"); return strdup("hi"); }
"""
LEGACY = r"""
    #define _GNU_SOURCE
    #include <errno.h>
    #include <stdio.h>
    #include <stdlib.h>
    #include <sys/random.h>
    #include <time.h>
    #include "bank.h"
    void real(void);
    int audit(int n) { real(); return n + 1; }
    int pay(const char *to, long cents) {
      struct order order = {to, cents, 1};
      return audit(bank_post(bank_open("host"), &order)) + order.done + order.urgent + order.code[0];
    }
    double rate(const char *currency) { double found; return get_rate(currency, &found) ? -errno : 2 * found; }
    void greet(int id) {
      char name[16], *word = fetch(name, sizeof name, (int[]){id, 9}, 2);
      printf("%s %s", word, name);
      free(word);
    }
    int twice(int (*f)(int, void *), void *context) { return f(f(1, context), context); }
    long later(void) { return time(NULL) + 3600; }
    int hour(time_t at) { return localtime(&at)->tm_hour; }
    long chance(void) { unsigned bits; getrandom(&bits, 4, 0); srand(time(NULL)); return bits + (long)rand(); }
    int fixed(void) { srand(1); return rand(); }
"""
BOUNDARY = """
    legacy: {require: [old.c], runtime: [%s, -O2, bank.a]}
    subjects: {S: }
    externals: [{target: bank, operations: [open, post, get_rate, fetch]}, {target: log, operations: [audit]}]
"""


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_a_legacy_and_its_copies_without_the_library(project, compiler):
    if not shutil.which(compiler):
        pytest.skip("this compiler is not installed")
    for name, text in {"bank.h": BANK, "bank.c": LIBRARY, "old.c": LEGACY}.items():
        project.write(name, text)
    subprocess.run("cc -c -fPIC bank.c && ar rc bank.a bank.o", shell=True, cwd=project.root, check=True)
    project.boundary(BOUNDARY % compiler)
    calls = [("pay", ["ann", 5]), ("rate", ["EUR"]), ("rate", [""]), ("greet", [3]), ("later", []), ("hour", [0]),
             ("chance", []), ("fixed", [])]
    inputs = [{"op": op, "args": args} for op, args in calls]
    inputs += [{"op": "twice", "args": [{"$callback": 1}, None], "answers": [{"to": 1, "return": n} for n in (5, 6)]}]
    usual, project.environment = project.environment, {**project.environment, "TZ": "JST-9"}
    assert "Gaps" not in project.freeze(inputs=inputs).stdout
    project.environment = usual
    assert project.read("sent") == "x\n" * 6
    seen = {each["op"] + json.dumps(each["args"]): each for each in project.examples()}
    assert [call["args"] for call in seen['pay["ann", 5]']["calls"]] == [
        ["host"], [{}, {"to": "ann", "cents": 5, "urgent": 1}], [7]]
    assert [seen[key]["return"] for key in ('rate["EUR"]', 'rate[""]', "hour[0]")] == [3.0, -22.0, 9]
    assert seen["greet[3]"]["stdout"] == "hi ann" and seen["greet[3]"]["calls"][0]["args"] == [None, 16, [3, 9], 2]
    assert set(seen["chance[]"]["reads"]) == {"clock", "random", "entropy"} and "reads" not in seen["fixed[]"]

    (project.root / "sent").unlink()
    broken = LEGACY
    for right, wrong in [("cents, 1}", "cents, 0}"), ("f(1, ", "f(2, "), ("+ 3600", "- 3600")]:
        broken = broken.replace(right, wrong)
    project.write("new.c", broken)
    report = project.verify("--require", "new.c", status=1)
    assert {check["name"] for check in report["checks"] if check["differences"]} == {"S.pay", "S.twice", "S.later"}
    assert not (project.root / "sent").exists()


def test_a_password_is_known_by_the_external_s_parameter(project):
    project.write("old.c", 'int login(const char *password) { return 1; }\nint pay(void) { return login("hunt2x7q"); }')
    project.boundary("legacy: {require: [old.c]}\nsubjects: {S: }\nexternals: [{target: bank, operations: [login]}]")
    project.freeze(inputs=[{"op": "pay", "args": []}])
    assert "2x7q" not in project.read(".understudy/corpus.jsonl")
    project.verify("--require", "old.c")


def test_python_moved_to_c(project):
    project.write("mailer.py", "def send(to):\n    return 3")
    project.freeze_python("""
        import mailer, random, time
        def notify(to): return mailer.send(to) + int(time.time()) + random.randrange(1000)
    """, "notify('ann')", "subjects: {Lib: }\nexternals: [{target: mailer, operations: [send]}]")
    source = """
        #include <stdlib.h>
        #include <time.h>
        int mailer_send(const char *to);
        long notify(const char *to) { return mailer_send(to) + time(0) + (int)(drand48() * 1000); }
    """
    project.write("new.c", source)
    project.verify("--require", "new.c")
    project.write("new.c", source.replace("mailer_send(to)", "3"))
    assert differences(project.verify("--require", "new.c", status=1))[0]["at"].startswith("calls")
    project.write("new.c", source.replace("const char *to);", "const char *to, ...);"))
    assert "mailer.send cannot be intercepted" in project.run("verify", "--require", "new.c", status=2).stderr
