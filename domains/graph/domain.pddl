; A weighted, directed graph: a state is the node that we are at. For search by the book.
(define (domain graph)
  (:requirements :strips :action-costs)
  (:predicates (at ?node) (arc ?from ?to))
  (:functions (length ?from ?to) (total-cost))

  (:action go
    :parameters (?from ?to)
    :precondition (and (at ?from) (arc ?from ?to))
    :effect (and (at ?to) (not (at ?from))
                 (increase (total-cost) (length ?from ?to)))))
