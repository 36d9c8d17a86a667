; All nine lights are on.
(define (problem three-by-three)
  (:domain lights-out)
  (:objects a1 a2 a3
            b1 b2 b3
            c1 c2 c3 - light)
  (:init (lit a1) (lit a2) (lit a3)
         (lit b1) (lit b2) (lit b3)
         (lit c1) (lit c2) (lit c3)
         (beside a1 a2) (beside a2 a3)
         (beside b1 b2) (beside b2 b3)
         (beside c1 c2) (beside c2 c3)
         (beside a1 b1) (beside b1 c1)
         (beside a2 b2) (beside b2 c2)
         (beside a3 b3) (beside b3 c3))
  (:goal (forall (?light - light) (not (lit ?light)))))
