"""Writes many short pieces to a file, without making a Python object for each."""

from typing import BinaryIO

import cython
from cython.cimports.goalward.support.budget import Budget
from cython.cimports.goalward.support.buffers import Records
from cython.cimports.goalward.support.native import i64
from cython.cimports.libc.string import memcpy

CHUNK_BYTES = cython.declare(i64, 1 << 18)


class TextWriter:
    """It polls the budget as it goes. Call `flush` at the end."""

    def __init__(self, file: BinaryIO, budget: Budget) -> None:
        self.file, self.budget = file, budget
        self.waiting = Records(1)

    def text(self, text: bytes) -> cython.int:
        memcpy(self.waiting.claim(len(text)), cython.cast(cython.p_char, text), len(text))
        return self.flush() if self.waiting.size >= CHUNK_BYTES else 0

    def number(self, number: i64, ending: bytes) -> cython.int:
        if number < 0:
            self.text(b"-")
            number = -number
        n_digits: i64 = 1
        rest = number
        while rest >= 10:
            n_digits, rest = n_digits + 1, rest // 10
        digits = cython.cast(cython.p_char, self.waiting.claim(n_digits))
        for place in range(n_digits - 1, -1, -1):
            digits[place], number = ord("0") + number % 10, number // 10
        return self.text(ending)

    def flush(self) -> cython.int:
        self.file.write(cython.cast(cython.p_char, self.waiting.memory)[: self.waiting.size])
        self.waiting.clear()
        return self.budget.poll()
