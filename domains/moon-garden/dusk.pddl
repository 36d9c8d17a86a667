; The daisy closes at 12, before the moonflower opens. The fern is thirstier than Pip's can is large.
(define (problem dusk)
  (:domain moon-garden)
  (:objects pip barrow - robot
            daisy fern primrose moonflower - flower
            well lawn pond arbour - place)
  (:init (free-well well)
         (path well lawn) (path lawn well) (path well pond) (path pond well)
         (path lawn arbour) (path arbour lawn) (path pond arbour) (path arbour pond)

         (stands pip well) (idle pip)
         (= (pace pip) 2) (= (can-size pip) 4) (= (water pip) 0)
         (stands barrow well) (idle barrow)
         (= (pace barrow) 3) (= (can-size barrow) 8) (= (water barrow) 0)

         (grows daisy lawn) (thirsty daisy) (= (thirst daisy) 2)
         (open daisy) (at 12 (not (open daisy)))
         (grows fern pond) (thirsty fern) (= (thirst fern) 5)
         (open fern)
         (grows primrose lawn) (thirsty primrose) (= (thirst primrose) 2)
         (at 8 (open primrose))
         (grows moonflower arbour) (thirsty moonflower) (= (thirst moonflower) 3)
         (at 16 (open moonflower)) (at 30 (not (open moonflower))))
  (:goal (and (watered daisy) (watered fern) (watered primrose) (watered moonflower)))
  (:metric minimize (total-time)))
