import legacy

LOTS = [{"bin": "A1", "sku": "MILK", "count": 10, "days": 9},
        {"bin": "A2", "sku": "MILK", "count": 4, "days": 6},
        {"bin": "B1", "sku": "RICE", "count": 50, "days": 300}]


def line(sku, count):
    return {"sku": sku, "count": count}


assert legacy.merge_lines([line("milk", 2), line("MILK", 1), line("RICE", 5)]) == [line("MILK", 3), line("RICE", 5)]
assert legacy.pick({"express": False, "lines": [line("MILK", 6)]}, LOTS) == {
    "picks": [{"bin": "A2", "count": 4}, {"bin": "A1", "count": 2}], "short": []}
assert legacy.pick({"express": True, "lines": [line("RICE", 5)]}, LOTS) == {
    "picks": [{"bin": "B1", "count": 5}], "short": []}
assert legacy.pick({"express": False, "lines": [line("RICE", 60), line("TEA", 1)]}, LOTS) == {
    "picks": [{"bin": "B1", "count": 50}], "short": [line("RICE", 10), line("TEA", 1)]}
print("ok")
