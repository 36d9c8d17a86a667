; The table inconsistent.csv never overestimates, but drops by 3 from A to C, so A* must reopen C.
; With consistent.csv it need not.
;
;   S --1--> A --1--> C --3--> G
;   S --1--> B --2--> C
(define (problem inconsistent)
  (:domain graph)
  (:objects s a b c g)
  (:init (at s) (= (total-cost) 0)
         (arc s a) (= (length s a) 1)
         (arc s b) (= (length s b) 1)
         (arc a c) (= (length a c) 1)
         (arc b c) (= (length b c) 2)
         (arc c g) (= (length c g) 3))
  (:goal (at g))
  (:metric minimize (total-cost)))
