; Sudoku as backtracking. A cursor visits the cells in reading order, so the only choice is the
; digit, and no grid is reached in two ways. Solve it with --search dfs.
(define (domain sudoku)
  (:requirements :adl)
  (:types row column - line digit)
  (:predicates (has ?r - row ?c - column ?d - digit)
               (at ?r - row ?c - column)
               (done)
               (next ?a ?b - line) (first ?a - line) (last ?a - line)
               (same-band ?a ?b - line))  ; the two lines pass through the same boxes

  (:action write
    :parameters (?r - row ?c - column ?d - digit)
    :precondition (and (at ?r ?c)
                       (forall (?e - digit) (not (has ?r ?c ?e)))
                       (forall (?y - column) (not (has ?r ?y ?d)))
                       (forall (?x - row) (not (has ?x ?c ?d)))
                       (forall (?x - row ?y - column)
                         (imply (and (same-band ?r ?x) (same-band ?c ?y))
                                (not (has ?x ?y ?d)))))
    :effect (has ?r ?c ?d))

  (:action advance
    :parameters (?r - row ?c - column)
    :precondition (and (at ?r ?c) (exists (?d - digit) (has ?r ?c ?d)))
    :effect (and (not (at ?r ?c))
                 (forall (?y - column) (when (next ?c ?y) (at ?r ?y)))
                 (forall (?x - row ?y - column)
                   (when (and (last ?c) (next ?r ?x) (first ?y)) (at ?x ?y)))
                 (when (and (last ?r) (last ?c)) (done)))))
