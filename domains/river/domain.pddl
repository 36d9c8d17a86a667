; ADL conditions: quantifiers, implication and negation.
; The boat may not leave a bank on which one piece of cargo would eat another.
(define (domain river)
  (:requirements :adl)
  (:types bank cargo seat)
  (:predicates (boat-at ?bank - bank)
               (at ?cargo - cargo ?bank - bank)
               (aboard ?cargo - cargo ?seat - seat)
               (eats ?eater ?meal - cargo))

  (:action board
    :parameters (?cargo - cargo ?seat - seat ?bank - bank)
    :precondition (and (boat-at ?bank) (at ?cargo ?bank)
                       (not (exists (?other - cargo) (aboard ?other ?seat))))
    :effect (and (aboard ?cargo ?seat) (not (at ?cargo ?bank))))

  (:action land
    :parameters (?cargo - cargo ?seat - seat ?bank - bank)
    :precondition (and (boat-at ?bank) (aboard ?cargo ?seat))
    :effect (and (at ?cargo ?bank) (not (aboard ?cargo ?seat))))

  (:action row
    :parameters (?from ?to - bank)
    :precondition (and (boat-at ?from) (not (= ?from ?to))
                       (forall (?eater ?meal - cargo)
                         (imply (eats ?eater ?meal)
                                (not (and (at ?eater ?from) (at ?meal ?from))))))
    :effect (and (boat-at ?to) (not (boat-at ?from)))))
