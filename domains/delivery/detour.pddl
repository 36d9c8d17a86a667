; The plan with the fewest steps takes the direct road, and is not the cheapest.
(define (problem detour)
  (:domain delivery)
  (:objects depot bypass harbour - place
            van1 - van
            piano - crate)
  (:init (at van1 depot) (at piano depot)
         (road depot harbour) (= (driving-time depot harbour) 30)
         (road harbour depot) (= (driving-time harbour depot) 30)
         (road depot bypass) (= (driving-time depot bypass) 8)
         (road bypass depot) (= (driving-time bypass depot) 8)
         (road bypass harbour) (= (driving-time bypass harbour) 9)
         (road harbour bypass) (= (driving-time harbour bypass) 9)
         (= (total-cost) 0))
  (:goal (at piano harbour))
  (:metric minimize (total-cost)))
