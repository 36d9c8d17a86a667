; Derived predicates. No action sets `live`: it follows from which lines are closed.
(define (domain power-grid)
  (:requirements :adl :derived-predicates)
  (:types node line)
  (:predicates (source ?node - node) (critical ?node - node)
               (end ?line - line ?node - node)
               (closed ?line - line) (broken ?line - line)
               (live ?node - node) (blackout))

  ; Recursive: power spreads from a source along closed lines.
  (:derived (live ?node - node)
    (or (source ?node)
        (exists (?line - line ?other - node)
          (and (closed ?line) (end ?line ?node) (end ?line ?other) (live ?other)))))

  ; Negates `live`, so it is worked out after it.
  (:derived (blackout)
    (exists (?node - node) (and (critical ?node) (not (live ?node)))))

  (:action close
    :parameters (?line - line)
    :precondition (and (not (closed ?line)) (not (broken ?line)) (not (blackout)))
    :effect (closed ?line))

  (:action open
    :parameters (?line - line)
    :precondition (and (closed ?line) (not (blackout)))
    :effect (not (closed ?line)))

  (:action repair
    :parameters (?line - line)
    :precondition (and (broken ?line) (not (blackout))
                       (forall (?node - node) (imply (end ?line ?node) (not (live ?node)))))
    :effect (not (broken ?line))))
