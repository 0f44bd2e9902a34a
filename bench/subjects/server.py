"""The subject as a `server:`, and so also as a `command:`, which is the same for one request."""

import json
import sys

import subject

for line in sys.stdin:
    request = json.loads(line)
    result = {"protocol": 1} if request["op"] == "$hello" else getattr(subject, request["op"])(*request["args"])
    print(json.dumps({"id": request["id"], "return": result}), flush=True)
