; The farmer's puzzle: the goat has to travel three times.
(define (problem wolf-goat-cabbage)
  (:domain river)
  (:objects west east - bank
            wolf goat cabbage - cargo
            bow - seat)
  (:init (boat-at west) (at wolf west) (at goat west) (at cabbage west)
         (eats wolf goat) (eats goat cabbage))
  (:goal (forall (?cargo - cargo) (at ?cargo east))))
