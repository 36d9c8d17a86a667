; No road reaches the island, so a letter from the farm has to change from the van to the bike.
(define (problem town)
  (:domain delivery)
  (:objects depot market farm harbour island - place
            van1 - van
            bike1 - bike
            invoice postcard - letter
            apples anchor - crate)
  (:init (at van1 depot) (at bike1 depot)
         (at invoice depot) (at postcard farm) (at apples farm) (at anchor depot)
         (road depot market) (= (driving-time depot market) 6)
         (road market depot) (= (driving-time market depot) 6)
         (road depot farm) (= (driving-time depot farm) 10)
         (road farm depot) (= (driving-time farm depot) 10)
         (road farm market) (= (driving-time farm market) 7)
         (road market farm) (= (driving-time market farm) 7)
         (road market harbour) (= (driving-time market harbour) 9)
         (road harbour market) (= (driving-time harbour market) 9)
         (path depot market) (= (cycling-time depot market) 4)
         (path market depot) (= (cycling-time market depot) 4)
         (path market harbour) (= (cycling-time market harbour) 12)
         (path harbour market) (= (cycling-time harbour market) 12)
         (path harbour island) (= (cycling-time harbour island) 5)
         (path island harbour) (= (cycling-time island harbour) 5)
         (= (total-cost) 0))
  (:goal (and (at invoice market) (at postcard island) (at apples market) (at anchor harbour)))
  (:metric minimize (total-cost)))
