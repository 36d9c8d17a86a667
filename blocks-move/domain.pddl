; Blocks world in which one action moves a block all the way.
(define (domain blocks-move)
  (:requirements :strips :equality :negative-preconditions)
  (:predicates (on ?block ?below) (on-table ?block) (clear ?block))

  (:action move
    :parameters (?block ?from ?to)
    :precondition (and (on ?block ?from) (clear ?block) (clear ?to)
                       (not (= ?block ?to)) (not (= ?from ?to)))
    :effect (and (on ?block ?to) (clear ?from)
                 (not (on ?block ?from)) (not (clear ?to))))

  (:action move-to-table
    :parameters (?block ?from)
    :precondition (and (on ?block ?from) (clear ?block))
    :effect (and (on-table ?block) (clear ?from)
                 (not (on ?block ?from))))

  (:action move-from-table
    :parameters (?block ?to)
    :precondition (and (on-table ?block) (clear ?block) (clear ?to)
                       (not (= ?block ?to)))
    :effect (and (on ?block ?to)
                 (not (on-table ?block)) (not (clear ?to)))))
