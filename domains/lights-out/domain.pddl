; Conditional and universal effects. Pressing a light toggles it and its neighbours.
; Every `when` reads the state before the action, so a light is toggled only once.
(define (domain lights-out)
  (:requirements :adl)
  (:types light)
  (:predicates (lit ?light - light) (beside ?one ?other - light))

  (:action press
    :parameters (?pressed - light)
    :precondition (and)
    :effect (forall (?light - light)
              (and (when (and (lit ?light)
                              (or (= ?light ?pressed)
                                  (beside ?light ?pressed) (beside ?pressed ?light)))
                         (not (lit ?light)))
                   (when (and (not (lit ?light))
                              (or (= ?light ?pressed)
                                  (beside ?light ?pressed) (beside ?pressed ?light)))
                         (lit ?light))))))
