; The table inadmissible.csv overestimates at S and A, so A* misses the cheaper way.
;
;   S --1--> A --3--> G
;   S -------5------> G
(define (problem inadmissible)
  (:domain graph)
  (:objects s a g)
  (:init (at s) (= (total-cost) 0)
         (arc s a) (= (length s a) 1)
         (arc a g) (= (length a g) 3)
         (arc s g) (= (length s g) 5))
  (:goal (at g))
  (:metric minimize (total-cost)))
