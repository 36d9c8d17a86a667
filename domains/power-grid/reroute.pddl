; The hospital must never lose power, so it is fed from the south before the north is shut down.
;
;   plant --n1-- north --n2-- hospital
;     |            |             |
;     |            n3 (broken)   |
;     |            |             |
;     |          school          |
;     +----s1-- south ----s2-----+
(define (problem reroute)
  (:domain power-grid)
  (:objects plant north south hospital school - node
            n1 n2 n3 s1 s2 - line)
  (:init (source plant) (critical hospital)
         (end n1 plant) (end n1 north) (closed n1)
         (end n2 north) (end n2 hospital) (closed n2)
         (end n3 north) (end n3 school) (broken n3)
         (end s1 plant) (end s1 south)
         (end s2 south) (end s2 hospital))
  (:goal (and (live hospital) (live school))))
