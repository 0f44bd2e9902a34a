"""Amounts on an invoice. Money is in cents, tax rates in hundredths of a percent."""

import re
from fractions import Fraction

_AMOUNT = re.compile(r"([0-9]+|[0-9]{1,3}(?:,[0-9]{3})+)(?:\.([0-9]{1,2}))?")
_SMALLEST_COIN = {"CHF": 5, "SEK": 100}


def _signed(size, like):
    return size if like >= 0 else -size


def parse_amount(text):
    body = text.strip(" ")
    unsigned = re.sub(r"\A(?:-(.*)|\((.*)\))\Z", r"\1\2", body)
    match = _AMOUNT.fullmatch(unsigned)
    if len(text) > 40 or not match:
        raise ValueError("not an amount")
    units, decimals = match.groups("0")
    cents = int(units.replace(",", "")) * 100 + int(decimals.ljust(2, "0"))
    return cents if unsigned == body else -cents


def share(cents, weights):
    if any(weight < 0 for weight in weights):
        raise ValueError("negative weight")
    if not any(weights):
        raise ValueError("nobody to share between")
    exact = [Fraction(abs(cents) * weight, sum(weights)) for weight in weights]
    spare = abs(cents) - sum(map(int, exact))
    lucky = sorted(range(len(exact)), key=lambda i: -(exact[i] % 1))[:spare]
    return [_signed(int(part) + (i in lucky), cents) for i, part in enumerate(exact)]


def gross(cents, rate, currency, cash):
    if not 0 <= rate <= 10000:
        raise ValueError("rate out of range")
    total = abs(cents) + round(Fraction(abs(cents) * rate, 10000))
    coin = _SMALLEST_COIN.get(currency, 1) if cash else 1
    return _signed(int(Fraction(total, coin) + Fraction(1, 2)) * coin, cents)
