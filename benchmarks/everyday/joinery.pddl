; Joiners build furniture from planks. Blades wear out, a shift holds only so many jobs, and
; whoever has gone home stays there.
(define (domain joinery)
  (:requirements :typing)
  (:types joiner piece plank blade saw count)
  (:predicates (next ?less ?more - count) (zero ?n - count) (cuts-per-blade ?n - count)
               (idle ?who - joiner) (building ?who - joiner ?piece - piece) (home ?who - joiner)
               (can-build ?who - joiner ?piece - piece) (jobs-left ?who - joiner ?n - count)
               (ordered ?piece - piece) (lacks ?piece - piece ?n - count) (built ?piece - piece)
               (rough ?plank - plank) (sawn ?plank - plank) (suits ?plank - plank ?piece - piece)
               (spare ?blade - blade) (cuts-left ?saw - saw ?n - count))
  (:action change-blade
    :parameters (?saw - saw ?blade - blade ?none ?all - count)
    :precondition (and (spare ?blade) (cuts-left ?saw ?none) (zero ?none) (cuts-per-blade ?all))
    :effect (and (not (spare ?blade)) (not (cuts-left ?saw ?none)) (cuts-left ?saw ?all)))
  (:action cut
    :parameters (?plank - plank ?saw - saw ?less ?more - count)
    :precondition (and (rough ?plank) (cuts-left ?saw ?more) (next ?less ?more))
    :effect (and (not (rough ?plank)) (sawn ?plank)
                 (not (cuts-left ?saw ?more)) (cuts-left ?saw ?less)))
  (:action begin
    :parameters (?who - joiner ?piece - piece ?less ?more - count)
    :precondition (and (idle ?who) (ordered ?piece) (can-build ?who ?piece)
                       (jobs-left ?who ?more) (next ?less ?more))
    :effect (and (not (idle ?who)) (not (ordered ?piece)) (building ?who ?piece)
                 (not (jobs-left ?who ?more)) (jobs-left ?who ?less)))
  (:action fit
    :parameters (?who - joiner ?plank - plank ?piece - piece ?less ?more - count)
    :precondition (and (building ?who ?piece) (sawn ?plank) (suits ?plank ?piece)
                       (lacks ?piece ?more) (next ?less ?more))
    :effect (and (not (sawn ?plank)) (not (lacks ?piece ?more)) (lacks ?piece ?less)))
  (:action finish
    :parameters (?who - joiner ?piece - piece ?none - count)
    :precondition (and (building ?who ?piece) (lacks ?piece ?none) (zero ?none))
    :effect (and (not (building ?who ?piece)) (idle ?who) (built ?piece)))
  (:action go-home
    :parameters (?who - joiner)
    :precondition (idle ?who)
    :effect (and (not (idle ?who)) (home ?who))))
