"""Sets of small numbers, as the bits of an int."""

from collections.abc import Iterable, Iterator


def as_bits(numbers: Iterable[int]) -> int:
    bits = 0
    for number in numbers:
        bits |= 1 << number
    return bits


def members(bits: int) -> Iterator[int]:
    """The largest first."""
    while bits:
        number = bits.bit_length() - 1
        yield number
        bits ^= 1 << number
