"""Chooses the lots that fill an order. Days are counted from today."""


def merge_lines(lines):
    merged = []
    for line in lines:
        if line["count"] < 0:
            raise ValueError("negative count")
        sku = line["sku"].upper()
        for other in merged:
            if other["sku"] == sku:
                other["count"] += line["count"]
                break
        else:
            merged.append({"sku": sku, "count": line["count"]})
    return [line for line in merged if line["count"] != 0]


def pick(order, lots):
    picks = []
    short = []
    for line in merge_lines(order["lines"]):
        need = line["count"]
        taken = []
        used = []
        while need > 0:
            best = None
            for i, lot in enumerate(lots):
                if i in used or lot["sku"].upper() != line["sku"] or lot["count"] <= 0:
                    continue
                if lot["days"] < (1 if order["express"] else 3):
                    continue
                if best is None or lot["days"] < lots[best]["days"]:
                    best = i
                elif lot["days"] == lots[best]["days"] and lot["count"] < lots[best]["count"]:
                    best = i
            if best is None:
                break
            used.append(best)
            count = min(need, lots[best]["count"])
            taken.append({"bin": lots[best]["bin"], "count": count})
            need -= count
        if need > 0:
            short.append({"sku": line["sku"], "count": need})
        if need == 0 or not order["express"]:  # an express line goes whole or not at all
            picks += taken
    return {"picks": picks, "short": short}
