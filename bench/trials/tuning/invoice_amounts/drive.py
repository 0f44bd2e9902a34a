import unittest

import legacy

assert legacy.parse_amount("12.50") == 1250
assert legacy.parse_amount("1,299.00") == 129900
assert legacy.parse_amount("-40") == -4000
assert legacy.share(1000, [1, 1]) == [500, 500]
assert legacy.share(1000, [1, 2, 4]) == [143, 286, 571]
assert legacy.gross(1999, 1900, "EUR", False) == 2379
assert legacy.gross(1234, 770, "CHF", True) == 1330
unittest.TestCase().assertRaises(ValueError, legacy.parse_amount, "ten")
print("ok")
