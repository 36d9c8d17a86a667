"""A state as towers of blocks, drawn in text."""

from collections import defaultdict
from collections.abc import Iterable
from unicodedata import east_asian_width


class Towers:
    """`(on x y)` puts block x on y, and `(held x)` in the air. Any other block is on the table."""

    def __init__(self, on: str, held: str | None, possible: Iterable[str]) -> None:
        """The blocks are what some of the `possible` facts put on something."""
        self._on, self._held = on, held
        self._blocks = sorted({words[1] for words in map(_words, possible) if words[0] == on})

    def draw(self, facts: Iterable[str]) -> str:
        atoms = [*map(_words, sorted(facts))]
        below = {words[1]: words[2] for words in atoms if words[0] == self._on}
        held = [words[-1] for words in atoms if words[0] == self._held]
        above = defaultdict(list)
        for block, support in below.items():
            above[support].append(block)
        standing = [*self._blocks, *sorted(above.keys() - set(self._blocks))]
        bases = [thing for thing in standing if thing not in below and thing not in held]
        towers, drawn = [], set(held)
        for base in [*bases, *below]:  # the second part is for blocks that lie in a circle
            pending = [] if base in drawn else [[base]]
            while pending:
                tower = pending.pop()
                drawn.add(tower[-1])
                higher = [block for block in above[tower[-1]] if block not in drawn]
                pending += [[*tower, block] for block in reversed(higher)]
                if not higher:
                    towers.append(tower)
        return _picture(towers, held)


def _words(fact: str) -> list[str]:
    return fact[1:-1].split(" ")


def _width(text: str) -> int:
    return sum(1 + (east_asian_width(char) in "WF") for char in text)


def _picture(towers: list[list[str]], held: list[str]) -> str:
    width = max((_width(name) for tower in towers for name in tower), default=1)

    def cell(tower: list[str], level: int) -> str:
        if level >= len(tower):
            return " " * (width + 2)
        return f"[{tower[level]}{' ' * (width - _width(tower[level]))}]"

    levels = reversed(range(max(map(len, towers), default=0)))
    rows = [" ".join(cell(tower, level) for tower in towers).rstrip() for level in levels]
    hand = [f"held: {' '.join(f'[{name}]' for name in held)}"] if held else []
    return "\n".join([*hand, *rows, "=" * max((width + 3) * len(towers) - 1, 3)])
