"""Header values with parameters, such as: text/html; charset=utf-8"""

TOKEN = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.+"


def parse(header):
    pieces = [""]
    quoted = escaped = False
    for c in header:
        if c == ";" and not quoted:
            pieces.append("")
            continue
        pieces[-1] += c
        if escaped:
            escaped = False
        elif quoted and c == "\\":
            escaped = True
        elif c == '"':
            quoted = not quoted
    if quoted:
        raise ValueError("unterminated quote")
    params = {}
    for piece in pieces[1:]:
        at = piece.find("=")
        if at < 0:
            continue
        name = piece[:at].strip(" \t").lower()
        value = piece[at + 1:].strip(" \t")
        if name == "":
            raise ValueError("parameter without a name")
        if len(value) >= 2 and value[0] == '"' and value[-1] == '"':
            rest, value = value[1:-1], ""
            while rest:
                if rest[0] == "\\" and len(rest) > 1:
                    rest = rest[1:]
                value += rest[0]
                rest = rest[1:]
        if name == "charset":
            value = value.lower()
        if name not in params:
            params[name] = value
    return {"value": pieces[0].strip(" \t").lower(), "params": params}


def add_param(header, name, value):
    plain = value != ""
    body = ""
    for c in value:
        if c == "\r" or c == "\n":
            raise ValueError("line break in a value")
        if c not in TOKEN:
            plain = False
        if c == '"' or c == "\\":
            body += "\\"
        body += c
    while header[-1:] in (";", " "):
        header = header[:-1]
    return header + "; " + name.lower() + "=" + (value if plain else '"' + body + '"')
