"""Amounts on an invoice. Money is in cents, tax rates in hundredths of a percent."""


def parse_amount(text):
    s = text.strip(" ")
    negative = False
    if s[:1] == "(" and s[-1:] == ")":
        negative = True
        s = s[1:-1]
    elif s[:1] == "-":
        negative = True
        s = s[1:]
    whole, dot, fraction = s.partition(".")
    groups = whole.split(",")
    ok = len(groups[0]) > 0 and (len(groups) == 1 or len(groups[0]) <= 3)
    for group in groups[1:]:
        if len(group) != 3:
            ok = False
    if dot and len(fraction) not in (1, 2):
        ok = False
    cents = 0
    for c in "".join(groups) + (fraction + "00")[:2]:
        if c < "0" or c > "9":
            ok = False
        cents = cents * 10 + ord(c) - 48
    if not ok or len(text) > 40:
        raise ValueError("not an amount")
    return -cents if negative else cents


def share(cents, weights):
    total = 0
    for weight in weights:
        if weight < 0:
            raise ValueError("negative weight")
        total += weight
    if total == 0:
        raise ValueError("nobody to share between")
    if cents < 0:
        return [-part for part in share(-cents, weights)]
    parts = [cents * weight // total for weight in weights]
    rests = [cents * weight % total for weight in weights]
    while sum(parts) < cents:
        best = 0
        for i in range(len(rests)):
            if rests[i] > rests[best]:
                best = i
        parts[best] += 1
        rests[best] = -1
    return parts


def gross(cents, rate, currency, cash):
    if rate < 0 or rate > 10000:
        raise ValueError("rate out of range")
    tax, rest = divmod(abs(cents) * rate, 10000)
    if rest > 5000 or (rest == 5000 and tax % 2 == 1):
        tax += 1
    total = abs(cents) + tax
    if cash and currency == "CHF":
        total = (total + 2) // 5 * 5
    if cash and currency == "SEK":
        total = (total + 50) // 100 * 100
    return -total if cents < 0 else total
