"""`state` is compared on the objects that a call hands out or is given, though no later call reads them."""

import pytest

from project import differences

LEGACY = """
    class Account:
        def __init__(self, cents):
            self._cents, self._pin = cents, "pin %d" % 4711
        def absorb(self, other):
            self._cents, other._cents = self._cents + other._cents, 0

    def open_account(cents):
        return Account(cents + 5)
"""
BOUNDARY = """
subjects:
  Bank: {operations: [open_account]}
  Account: {target: Account, state: "{cents: self._cents, pin: self._pin}"}
redact: [{op: Account, path: state.pin}]
"""
REPLACEMENTS = {
    "bank.py": LEGACY.replace(", 0\n", ", LEFT\n").replace("+ 5", "+ BONUS"),
    "bank.rb": """
        class Account
          def initialize(cents); @cents = cents; end
          def absorb(other); @cents += other._cents; other._cents = LEFT; nil; end
          def _cents; @cents; end
          def _cents=(cents); @cents = cents; end
          def _pin; 'pin 4711'; end
        end
        def open_account(cents); Account.new(cents + BONUS); end
    """,
    "bank.js": """
        class Account {
          constructor(cents) { this._cents = cents; this._pin = 'pin 4711'; }
          absorb(other) { this._cents += other._cents; other._cents = LEFT; }
        }
        module.exports = { Account, open_account: (cents) => new Account(cents + BONUS) };
    """,
    "Bank.java": """
        public class Bank { public static Account open_account(int cents) { return new Account(cents + BONUS); } }
        class Account {
          private int _cents;
          private String _pin = "pin 4711";
          Account(int cents) { _cents = cents; }
          void absorb(Account other) { _cents += other._cents; other._cents = LEFT; }
        }
    """,
}


@pytest.mark.parametrize("file", REPLACEMENTS)
def test_objects_that_are_returned_or_passed(project, file):
    project.freeze_python(LEGACY, "open_account(1)\nAccount(2).absorb(Account(3))", BOUNDARY)
    assert "4711" not in project.read(".understudy/spec_bundle.yml")
    project.write(file, REPLACEMENTS[file].replace("BONUS", "5").replace("LEFT", "0"))
    project.verify("--require", file, "--runners", "replay")
    project.write(file, REPLACEMENTS[file].replace("BONUS", "50").replace("LEFT", "10"))
    found = differences(project.verify("--require", file, "--runners", "replay", status=1))
    assert [difference["at"] for difference in found] == ["state.cents"] * 2


def test_an_input_needs_no_binds_and_a_factory_may_stand_for_the_constructor(project):
    project.write("legacy.py", LEGACY)
    project.boundary("legacy: {require: [legacy.py]}" + BOUNDARY)
    project.freeze(inputs=[
        {"subject": "Bank", "op": "open_account", "args": [1]},
        {"subject": "Account", "op": "$new", "on": 1, "args": [2]},
        {"subject": "Account", "op": "$new", "on": 2, "args": [3]},
        {"subject": "Account", "op": "absorb", "on": 1, "args": [{"$ref": {"id": 2, "subject": "Account"}}]}])
    project.write("bank.py", LEGACY.replace("+ 5", "+ 6") + "\n    def make(cents):\n        return Account(cents)\n")
    project.adapter("subjects: {Account: {operations: {$new: {call: make}}}}")
    report = project.verify("--require", "bank.py", "--runners", "replay", status=1)
    assert [check["name"] for check in report["checks"] if check["differences"]] == ["Bank.open_account"]
