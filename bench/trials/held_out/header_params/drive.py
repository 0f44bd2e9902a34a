import unittest

import legacy

assert legacy.parse("text/plain") == {"value": "text/plain", "params": {}}
assert legacy.parse("Text/HTML; Charset=UTF-8") == {"value": "text/html", "params": {"charset": "utf-8"}}
assert legacy.parse('attachment; filename="Q1 report.pdf"; size=1024') == {
    "value": "attachment", "params": {"filename": "Q1 report.pdf", "size": "1024"}}
assert legacy.add_param("text/html", "charset", "utf-8") == "text/html; charset=utf-8"
assert legacy.add_param("inline", "filename", "my notes.txt") == 'inline; filename="my notes.txt"'
unittest.TestCase().assertRaises(ValueError, legacy.parse, 'inline; filename="open')
print("ok")
