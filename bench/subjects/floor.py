"""The floor: reads a call, makes it, writes the result. With an argument it is a driver, and writes nothing."""

import json
import sys

import subject


def main() -> None:
    driving = len(sys.argv) > 1
    for line in open(sys.argv[1]) if driving else sys.stdin:
        request = json.loads(line)
        result = getattr(subject, request["op"])(*request["args"])
        if not driving:
            sys.stdout.write(json.dumps({"return": result}) + "\n")


main()
