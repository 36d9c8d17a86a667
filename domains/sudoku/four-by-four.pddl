; A 4×4 puzzle, with 4 clues and one solution. For another, change only the `has` facts.
;
;   . 1 | . 2
;   . . | . .
;   ----+----
;   . . | . .
;   2 . | 4 .
(define (problem four-by-four)
  (:domain sudoku)
  (:objects r1 r2 r3 r4 - row
            c1 c2 c3 c4 - column
            d1 d2 d3 d4 - digit)
  (:init
    (has r1 c2 d1) (has r1 c4 d2)
    (has r4 c1 d2) (has r4 c3 d4)

    (at r1 c1) (first c1) (last c4) (last r4)
    (next r1 r2) (next r2 r3) (next r3 r4)
    (next c1 c2) (next c2 c3) (next c3 c4)
    (same-band r1 r1) (same-band r1 r2) (same-band r2 r1) (same-band r2 r2) (same-band r3 r3)
    (same-band r3 r4) (same-band r4 r3) (same-band r4 r4) (same-band c1 c1) (same-band c1 c2)
    (same-band c2 c1) (same-band c2 c2) (same-band c3 c3) (same-band c3 c4) (same-band c4 c3)
    (same-band c4 c4))
  (:goal (done)))
