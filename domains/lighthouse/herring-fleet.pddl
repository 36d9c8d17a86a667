; A channel takes one boat at a time, so some wait at the buoy while the keeper winds again.
(define (problem herring-fleet)
  (:domain lighthouse)
  (:objects puffin gannet old-dora - boat
            reef narrows - channel
            sea buoy harbour - mooring)
  (:init (run-down)
         (leads reef sea buoy) (clear reef) (= (length reef) 8)
         (leads narrows buoy harbour) (clear narrows) (= (length narrows) 6)
         (moored puffin sea) (= (speed puffin) 4)
         (moored gannet sea) (= (speed gannet) 2)
         (moored old-dora sea) (= (speed old-dora) 1))
  (:goal (and (moored puffin harbour) (moored gannet harbour) (moored old-dora harbour)))
  (:metric minimize (total-time)))
