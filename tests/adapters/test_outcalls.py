"""What a call to an external carries besides its arguments and result: an error's fields, names, and waiting."""

import pytest

from project import differences

# The service, the program, and the driver. The program branches on CODE.
PROGRAMS = {
    "py": ("""
        import threading
        class Refused(Exception):
            def __init__(self, code):
                Exception.__init__(self, "no")
                self.code, self.lock = code, threading.Lock()
        def connect(user, password):
            raise Refused(51)
    """, """
        import gateway
        def pay():
            try:
                gateway.connect("svc", "hunter" + "2x7q")
            except gateway.Refused as error:
                return "poor" if error.code == CODE else "other"
    """, ["python3", "-c", "import app; app.pay()"]),
    "rb": ("""
        module Gateway
          class Refused < StandardError
            attr_reader :code
            def initialize(code); super('no'); @code = code; @log = $stdin; end
          end
          def self.connect(user, password); raise Refused.new(51); end
        end
    """, """
        require_relative 'gateway'
        def pay
          Gateway.connect('svc', 'hunter' + '2x7q')
        rescue Gateway::Refused => e
          e.code == CODE ? 'poor' : 'other'
        end
    """, ["ruby", "-e", "require './app'; pay"]),
    "js": ("""
        exports.connect = async (user, password) => {
          throw Object.assign(new Error('no'), { code: 51, retry() {} });
        };
    """, """
        const gateway = require('./gateway');
        exports.pay = () => gateway.connect('svc', 'hunter' + '2x7q').catch((e) => e.code === CODE ? 'poor' : 'other');
    """, ["node", "-e", "require('./app').pay()"]),
    "java": ("""
        class gateway {
          static class Refused extends java.sql.SQLException { int code = 50; Refused() { super("no", "08001", 1); } }
          static void connect(String user, String password) throws Refused { throw new Refused(); }
        }
    """, """
        public class app {
          public static String pay() {
            try { gateway.connect("svc", "hunter" + "2x7q"); return ""; } catch (gateway.Refused e) {
              return e.code + e.getErrorCode() == CODE && "08001".equals(e.getSQLState()) ? "poor" : "other";
            }
          }
        }
    """, None),
}


def freeze(project, kind, service, program, driver, operations="connect"):
    project.write(f"gateway.{kind}", service)
    project.write(f"app.{kind}", program)
    target = {"rb": "Gateway", "js": "./gateway.js"}.get(kind, "gateway")
    project.boundary(f"legacy: {{require: [app.{kind}]}}\nsubjects: {{App: }}\n"
                     f"externals: [{{target: {target}, operations: [{operations}]}}]")
    return project.freeze("--", *driver) if driver else project.freeze(inputs=[{"op": "pay", "args": []}])


def places(project, kind, program, status=1):
    project.write(f"app.{kind}", program)
    report = project.verify("--require", f"app.{kind}", "--runners", "replay", status=status)
    return [difference["at"] for difference in differences(report)]


@pytest.mark.parametrize("kind", PROGRAMS)
def test_an_error_keeps_its_fields_and_a_password_is_known_by_its_parameter(project, kind):
    service, program, driver = PROGRAMS[kind]
    recorded = freeze(project, kind, service, program.replace("CODE", "51"), driver)
    assert "noise" not in recorded.stdout and project.examples()[0]["return"] == "poor"
    assert "2x7q" not in project.read(".understudy/corpus.jsonl")
    if driver:
        (project.root / f"gateway.{kind}").unlink()
    assert places(project, kind, program.replace("CODE", "51"), status=0) == []
    assert places(project, kind, program.replace("CODE", "52").replace("2x7q", "9z9z")) == ["return"]
    assert "9z9z" not in project.read(".understudy/last-report.json")


def test_python_passes_an_argument_by_position_or_by_keyword(project):
    program = "import gateway\ndef pay():\n    gateway.connect(%s)\n"
    freeze(project, "py", "def connect(user, host): pass", program % "'a', host='b'", PROGRAMS["py"][2])
    for same in "'a', 'b'", "host='b', user='a'":
        assert places(project, "py", program % same, status=0) == []
    assert places(project, "py", program % "host='a', user='b'")


def test_a_missing_await_and_a_missing_async(project):
    program = """
        const gateway = require('./gateway');
        exports.pay = async () => { await gateway.save(); await gateway.send(); gateway.save(); return 1; };
        exports.load = async () => 2;
    """
    driver = ["node", "-e", "const app = require('./app'); app.pay().then(() => app.load())"]
    service = "exports.save = async () => {}; exports.send = async () => {};"
    assert "noise" not in freeze(project, "js", service, program, driver, "save, send").stdout
    assert places(project, "js", program, status=0) == []
    assert places(project, "js", program.replace("await gateway.save", "gateway.save")) == ["calls[0].awaited"]
    assert places(project, "js", program.replace("await gateway.send", "gateway.send")) == ["calls[1].awaited"]
    assert places(project, "js", program.replace("async () => 2", "() => 2")) == ["async"]
    project.adapter("subjects: {App: {operations: {load: {}}}}")
    assert places(project, "js", program.replace("async () => 2", "() => 2"), status=0) == []


def test_a_coroutine_that_is_never_awaited(project):
    program = "import gateway\nasync def pay():\n    await gateway.connect()\n"
    freeze(project, "py", "async def connect(): pass", program,
           ["python3", "-c", "import app, asyncio; asyncio.run(app.pay())"])
    assert places(project, "py", program, status=0) == []
    assert places(project, "py", program.replace("await ", ""))


FILLED = {
    "py": ("def connect(row): row['id'] = 7", """
        import gateway
        def pay():
            row = {}
            gateway.connect(PASSED)
            return row.get("id", 0)
    """, "dict(row)"),
    "rb": ("module Gateway; def self.connect(row); row[:id] = 7; end; end", """
        require_relative 'gateway'
        def pay; row = {}; Gateway.connect(PASSED); row[:id] || 0; end
    """, "row.dup"),
    "js": ("exports.connect = (row) => { row.id = 7; };", """
        exports.pay = () => { const row = {}; require('./gateway').connect(PASSED); return row.id || 0; };
    """, "{ ...row }"),
    "java": ("class gateway { static void connect(int[] row) { row[0] = 7; } }", """
        public class app { public static int pay() { int[] row = {0}; gateway.connect(PASSED); return row[0]; } }
    """, "row.clone()"),
}


@pytest.mark.parametrize("kind", FILLED)
def test_an_external_changes_its_argument(project, kind):
    service, program, copy = FILLED[kind]
    recorded = freeze(project, kind, service, program.replace("PASSED", "row"), PROGRAMS[kind][2])
    assert "noise" not in recorded.stdout and project.examples()[0]["return"] == 7
    assert places(project, kind, program.replace("PASSED", copy)) == ["return"]


def test_a_ruby_external_yields(project):
    program = """
        require_relative 'gateway'
        def pay
          Gateway.transaction { sum = 0; Gateway.each { |n| sum += n; break if n == 2 }; sum + 10 }
        end
    """
    service = "module Gateway; def self.transaction; yield; end; def self.each(&to); [1, 2, 3].each(&to); end; end"
    recorded = freeze(project, "rb", service, program, PROGRAMS["rb"][2], "transaction, each")
    assert "noise" not in recorded.stdout and project.examples()[0]["return"] == 13
    (project.root / "gateway.rb").unlink()
    assert places(project, "rb", program, status=0) == []
    assert places(project, "rb", program.replace("+ 10", "+ 11")) == ["return"]


def test_a_block_keeps_its_arity_while_it_is_recorded(project):
    service = "module Gateway; def self.connect(&block); block.arity; end; end"
    program = "require_relative 'gateway'\ndef pay(&block); [block.arity, Gateway.connect { |a| }]; end"
    freeze(project, "rb", service, program, ["ruby", "-e", "require './app'; exit(pay { |a, b| } == [2, 1])"])
