"""Header values with parameters, such as: text/html; charset=utf-8"""

import re

_PIECE = re.compile(r'(?:[^;"]|"(?:[^"\\]|\\.)*")*', re.DOTALL)


def _trim(text):
    return text.strip(" \t")


def _pieces(header):
    at = 0
    while at <= len(header):
        match = _PIECE.match(header, at)
        if header.startswith('"', match.end()):
            raise ValueError("unterminated quote")
        yield match.group()
        at = match.end() + 1


def _unquote(value):
    match = re.fullmatch(r'(?s)"(.*)"', value)
    return re.sub(r"(?s)\\(.)", r"\1", match[1]) if match else value


def parse(header):
    first, *others = _pieces(header)
    params = {}
    for key, value in (piece.split("=", 1) for piece in others if "=" in piece):
        name, text = _trim(key).lower(), _unquote(_trim(value))
        if not name:
            raise ValueError("parameter without a name")
        params.setdefault(name, text.lower() if name == "charset" else text)
    return dict(value=_trim(first).lower(), params=params)


def add_param(header, name, value):
    if re.search(r"[\r\n]", value):
        raise ValueError("line break in a value")
    if not re.fullmatch(r"[\w.+-]+", value, re.ASCII):
        value = '"{}"'.format(re.sub(r'["\\]', r"\\\g<0>", value))
    return f"{header.rstrip('; ')}; {name.lower()}={value}"
