import unittest

from legacy import LoginGuard

guard = LoginGuard(2)
assert guard.attempt("ann", True, 10) == "welcome"
assert guard.attempt("bob", False, 20) == "denied"
assert guard.attempt("bob", False, 25) == "locked"
assert guard.wait("bob") == 30
assert guard.locked() == ["bob"]
guard.unlock("bob")
assert guard.attempt("bob", True, 40) == "welcome"
unittest.TestCase().assertRaises(LookupError, guard.unlock, "ann")
print("ok")
