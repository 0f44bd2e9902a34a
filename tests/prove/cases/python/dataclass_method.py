# expect: same
from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Line:
    cents: int
    count: int = 1

    @property
    def free(self) -> bool:
        return self.cents <= 0


def before(line: Line) -> Line:
    return Line(0 if line.cents < 1 else line.cents, count=line.count + 1)


def after(line: Line) -> Line:
    return replace(line, cents=0 if line.free else line.cents, count=1 + line.count)
