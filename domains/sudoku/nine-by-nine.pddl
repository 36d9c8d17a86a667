; A puzzle of the newspaper kind, with 28 clues and one solution. For another, change only the `has` facts.
;
;   6 3 9 | . . 1 | . . .
;   . . 8 | . . 7 | . 1 .
;   . . . | 8 . . | . . .
;   ------+-------+------
;   5 . 3 | . . . | . 9 7
;   2 . . | 7 . 8 | . . 6
;   7 6 . | . . . | 4 . 3
;   ------+-------+------
;   . . . | . . 5 | . . .
;   . 2 . | 9 . . | 6 . .
;   . . . | 6 . . | 5 2 4
(define (problem nine-by-nine)
  (:domain sudoku)
  (:objects r1 r2 r3 r4 r5 r6 r7 r8 r9 - row
            c1 c2 c3 c4 c5 c6 c7 c8 c9 - column
            d1 d2 d3 d4 d5 d6 d7 d8 d9 - digit)
  (:init
    (has r1 c1 d6) (has r1 c2 d3) (has r1 c3 d9) (has r1 c6 d1)
    (has r2 c3 d8) (has r2 c6 d7) (has r2 c8 d1)
    (has r3 c4 d8)
    (has r4 c1 d5) (has r4 c3 d3) (has r4 c8 d9) (has r4 c9 d7)
    (has r5 c1 d2) (has r5 c4 d7) (has r5 c6 d8) (has r5 c9 d6)
    (has r6 c1 d7) (has r6 c2 d6) (has r6 c7 d4) (has r6 c9 d3)
    (has r7 c6 d5)
    (has r8 c2 d2) (has r8 c4 d9) (has r8 c7 d6)
    (has r9 c4 d6) (has r9 c7 d5) (has r9 c8 d2) (has r9 c9 d4)

    (at r1 c1) (first c1) (last c9) (last r9)
    (next r1 r2) (next r2 r3) (next r3 r4) (next r4 r5) (next r5 r6) (next r6 r7) (next r7 r8)
    (next r8 r9)
    (next c1 c2) (next c2 c3) (next c3 c4) (next c4 c5) (next c5 c6) (next c6 c7) (next c7 c8)
    (next c8 c9)
    (same-band r1 r1) (same-band r1 r2) (same-band r1 r3) (same-band r2 r1) (same-band r2 r2)
    (same-band r2 r3) (same-band r3 r1) (same-band r3 r2) (same-band r3 r3) (same-band r4 r4)
    (same-band r4 r5) (same-band r4 r6) (same-band r5 r4) (same-band r5 r5) (same-band r5 r6)
    (same-band r6 r4) (same-band r6 r5) (same-band r6 r6) (same-band r7 r7) (same-band r7 r8)
    (same-band r7 r9) (same-band r8 r7) (same-band r8 r8) (same-band r8 r9) (same-band r9 r7)
    (same-band r9 r8) (same-band r9 r9) (same-band c1 c1) (same-band c1 c2) (same-band c1 c3)
    (same-band c2 c1) (same-band c2 c2) (same-band c2 c3) (same-band c3 c1) (same-band c3 c2)
    (same-band c3 c3) (same-band c4 c4) (same-band c4 c5) (same-band c4 c6) (same-band c5 c4)
    (same-band c5 c5) (same-band c5 c6) (same-band c6 c4) (same-band c6 c5) (same-band c6 c6)
    (same-band c7 c7) (same-band c7 c8) (same-band c7 c9) (same-band c8 c7) (same-band c8 c8)
    (same-band c8 c9) (same-band c9 c7) (same-band c9 c8) (same-band c9 c9))
  (:goal (done)))
