; The line beyond the substation is down. It can be repaired only once both its ends are dead.
;
;   plant --s1-- substation --s2 (broken)-- junction --s3-- hospital
(define (problem repair)
  (:domain power-grid)
  (:objects plant substation junction hospital - node
            s1 s2 s3 - line)
  (:init (source plant)
         (end s1 plant) (end s1 substation) (closed s1)
         (end s2 substation) (end s2 junction) (broken s2)
         (end s3 junction) (end s3 hospital) (closed s3))
  (:goal (live hospital)))
