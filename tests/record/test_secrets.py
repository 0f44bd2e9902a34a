"""Secrets within text, lists and the names of tests stay out of every file, and a correct replacement still passes."""

import json


def stored(project):
    return "".join(path.read_text() for path in (project.root / ".understudy").iterdir())


def test_a_program_s_options_and_files(project):
    project.write("tool.sh", '#!/bin/sh\n. ./.env\necho "$1 $2 $3 as $DB_USER, password=$DB_PASSWORD"\n').chmod(0o755)
    project.write(".env", "DB_USER=ann\nDB_PASSWORD=EnvS3cret1\nexport API_KEY='EnvS3cret 2'\n")
    project.boundary("legacy: {program: [./tool.sh]}\nsubjects: {Tool: }")
    project.freeze("--", "sh", "-c",
                   "./tool.sh --password ArgS3cret3; ./tool.sh --api-key=ArgS3cret4 --no-password plain")
    assert "S3cret" not in stored(project)
    assert all("as ann" in each["return"]["stdout"] for each in project.examples())
    assert '"--no-password","plain"' in stored(project)
    project.adapter("replacement: {program: [./tool.sh]}")
    project.verify()
    project.write("tool.sh", project.read("tool.sh").replace("=$DB_PASSWORD", "=${DB_PASSWORD}0"))
    project.verify(status=1)


SECRETS = [
    {"password_confirmation": "S3cret01", "passwords": ["S3cret02"], "passwordConfirm": "S3cret03"},
    {"PGPASSWORD": "S3cret04", "password2": "S3cret05", "api_keys": ["S3cret06"]},
    "Server=x;Password=a S3cret07;User Id=ann", "Uid=ann;Pwd=a&S3cret08;", "https://x.test/a?api_key=S3cret09&page=2",
    ["Authorization", "Basic S3cret10"], "Host: x\r\nAuthorization: Basic S3cret11\r\n", '{"password": "a\\"S3cret12"}',
    "[db]\npassword = S3cret13\n", "mysql --password S3cret14 shop", "<a><x:password>S3cret15</x:password></a>",
    {"password": {"old": "S3cret16"}, "secret_key_base": "S3cret17", "Cookie": "sid=S3cret18abcdefghi; theme=dark"},
]
ORDINARY = [
    ["password", "email"], ["password", "NAME"], {"token": "x1y2", "tokens": ["identifier_number_1"]},
    "password_hint=cat1", "invalid password: too short",
    "password = input()", "if password == other1:", "PWD=/home/ann1", "password=${DB_PW}",
    "--password needs a value", {"confirm": "yes please", "bypass": "route66"},
]


def test_what_counts_as_one(project):
    project.write("legacy.py", "def echo(value):\n    return value\n")
    project.boundary("legacy: {require: [legacy.py]}\nsubjects: {Lib: }")
    project.freeze(inputs=[{"op": "echo", "args": [value]} for value in SECRETS + ORDINARY])
    assert "S3cret" not in stored(project)
    kept = [each["return"] for each in project.examples()]
    assert [value for value in ORDINARY if value not in kept] == []
    for rest in ";User Id=ann", "&page=2", '"Basic ', " shop":
        assert rest in json.dumps(kept)
    project.verify("--require", "legacy.py")


def test_explored_stand_ins_and_secret_outputs_in_another_language(project):
    project.freeze_python("""
        def connect(dsn):
            return [dsn.split(";")[-1], ("Authorization", "Basic " + chr(83) + "3cret2"), dsn + ";password=S3cret3"]
    """, "connect('Server=x;Password=S3cret1')", explore=1)
    assert "S3cret" not in stored(project) and len(project.examples()) > 5
    port = "exports.connect = (d) => [d.split(';').pop(), ['Authorization', 'Basic S3cret2'], d + ';password=S3cret3'];"
    project.write("new.js", port)
    project.verify("--require", "new.js", "--runners", "replay")
    project.write("new.js", port.replace("S3cret3", "S3cret4"))
    project.verify("--require", "new.js", "--runners", "replay", status=1)
    assert "S3cret" not in stored(project)


def test_the_names_of_tests(project):
    project.write("legacy.py",
                  "def login(user, password):\n    return len(password)\ndef greet(user):\n    return user\n")
    project.write("test_login.py", r"""
        import legacy, pytest
        @pytest.mark.parametrize("user, word", [("ann", "S3cret1"), ("bob", "ä\\S3cret2"), ("cy", "login")])
        def test_login(user, word):
            legacy.greet(user), legacy.login(user, word)
    """)
    project.boundary("legacy: {require: [legacy.py]}\nsubjects: {Lib: }")
    project.freeze("--", "python3", "-m", "pytest", "-q", "test_login.py")
    assert sorted(each["from"] for each in project.examples()) == sorted(
        2 * [f"test:test_login.py::test_login[{user}-***]" for user in ("ann", "bob", "cy")])


def test_a_result_that_depends_on_the_secret_is_kept(project):
    recorded = project.freeze_python("""
        import hashlib
        def digest(password): return hashlib.sha256(password.encode()).hexdigest()
        def matches(password, stored): return digest(password) == stored
        def is_visa(card_number):
            digits = [int(c) for c in reversed(card_number) if c.isdigit()]
            return card_number[0] == "4" and sum(sum(divmod(d << i % 2, 10)) for i, d in enumerate(digits)) % 10 == 0
    """, "matches('S3cret1', digest('S3cret1')), is_visa('4012 8888 8888 1881'), is_visa('4012888888881882')")
    assert "ended otherwise" not in recorded.stdout
    assert "S3cret" not in stored(project) and "8888" not in stored(project)
    assert sorted(each["return"] for each in project.examples() if each["op"] != "digest") == [False, True, True]
    project.write("new.py", project.read("legacy.py").replace("sha256", "sha1"))
    report = project.verify("--require", "new.py", "--runners", "replay", status=1)
    assert [check["name"] for check in report["checks"] if check["differences"]] == ["Lib.digest", "Lib.matches"]


def test_a_known_secret_is_hidden_where_it_has_no_name(project):
    legacy = """
        import os
        def login(password):
            return len(password)
        def echo(text):
            return text
        def settings():
            return ["at " + os.environ["DB_PASSWORD"], {"api_key": "S3cret03"}]
    """
    project.environment["DB_PASSWORD"] = "S3cret02"
    project.freeze_python(legacy, "login('S3cret01'); echo('S3cret01'); settings()")
    project.verify("--require", "legacy.py")
    project.write("moved.py", legacy.replace("api_key", "k"))
    project.verify("--require", "moved.py", status=1)
    assert "S3cret" not in stored(project)
