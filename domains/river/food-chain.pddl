; Five passengers, each of which eats the next, and a boat with two seats.
(define (problem food-chain)
  (:domain river)
  (:objects west east - bank
            fox hen beetle aphid lettuce - cargo
            bow stern - seat)
  (:init (boat-at west)
         (at fox west) (at hen west) (at beetle west) (at aphid west) (at lettuce west)
         (eats fox hen) (eats hen beetle) (eats beetle aphid) (eats aphid lettuce))
  (:goal (forall (?cargo - cargo) (at ?cargo east))))
