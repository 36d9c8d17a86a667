; One winding is enough, if the ferry does not linger at the buoy.
(define (problem last-ferry)
  (:domain lighthouse)
  (:objects ferry - boat
            reef narrows - channel
            sea buoy harbour - mooring)
  (:init (run-down)
         (leads reef sea buoy) (clear reef) (= (length reef) 8)
         (leads narrows buoy harbour) (clear narrows) (= (length narrows) 6)
         (moored ferry sea) (= (speed ferry) 2))
  (:goal (moored ferry harbour))
  (:metric minimize (total-time)))
