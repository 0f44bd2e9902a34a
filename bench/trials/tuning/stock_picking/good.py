"""Chooses the lots that fill an order. Days are counted from today."""

from collections import Counter, defaultdict


def _demand(lines):
    if any(line["count"] < 0 for line in lines):
        raise ValueError("negative count")
    demand = Counter()
    for line in lines:
        demand[line["sku"].upper()] += line["count"]
    return +demand


def _as_lines(counts):
    return [dict(sku=sku, count=count) for sku, count in counts.items()]


def _shelves(lots, transit):
    shelves = defaultdict(list)
    for lot in sorted(lots, key=lambda lot: (lot["days"], lot["count"])):
        if lot["count"] > 0 and lot["days"] >= transit:
            shelves[lot["sku"].upper()].append(lot)
    return shelves


def _draw(shelf, need):
    for lot in shelf:
        if need <= 0:
            return
        yield dict(bin=lot["bin"], count=min(need, lot["count"]))
        need -= lot["count"]


def merge_lines(lines):
    return _as_lines(_demand(lines))


def pick(order, lots):
    demand = _demand(order["lines"])
    shelves = _shelves(lots, 1 if order["express"] else 3)
    short = demand - Counter({sku: sum(lot["count"] for lot in shelves[sku]) for sku in demand})
    shipped = [sku for sku in demand if not (order["express"] and sku in short)]
    return dict(picks=[part for sku in shipped for part in _draw(shelves[sku], demand[sku])], short=_as_lines(short))
