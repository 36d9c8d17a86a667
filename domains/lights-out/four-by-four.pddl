; Only the four corners are on.
(define (problem four-by-four)
  (:domain lights-out)
  (:objects a1 a2 a3 a4
            b1 b2 b3 b4
            c1 c2 c3 c4
            d1 d2 d3 d4 - light)
  (:init (lit a1) (lit a4) (lit d1) (lit d4)
         (beside a1 a2) (beside a2 a3) (beside a3 a4)
         (beside b1 b2) (beside b2 b3) (beside b3 b4)
         (beside c1 c2) (beside c2 c3) (beside c3 c4)
         (beside d1 d2) (beside d2 d3) (beside d3 d4)
         (beside a1 b1) (beside b1 c1) (beside c1 d1)
         (beside a2 b2) (beside b2 c2) (beside c2 d2)
         (beside a3 b3) (beside b3 c3) (beside c3 d3)
         (beside a4 b4) (beside b4 c4) (beside c4 d4))
  (:goal (forall (?light - light) (not (lit ?light)))))
