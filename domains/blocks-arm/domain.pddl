; Blocks world with an arm: a move is one action to take a block and one to put it down.
(define (domain blocks-arm)
  (:requirements :strips)
  (:predicates (on ?block ?below) (on-table ?block) (clear ?block)
               (holding ?block) (arm-empty))

  (:action pick-up
    :parameters (?block)
    :precondition (and (on-table ?block) (clear ?block) (arm-empty))
    :effect (and (holding ?block)
                 (not (on-table ?block)) (not (clear ?block)) (not (arm-empty))))

  (:action put-down
    :parameters (?block)
    :precondition (holding ?block)
    :effect (and (on-table ?block) (clear ?block) (arm-empty)
                 (not (holding ?block))))

  (:action unstack
    :parameters (?block ?from)
    :precondition (and (on ?block ?from) (clear ?block) (arm-empty))
    :effect (and (holding ?block) (clear ?from)
                 (not (on ?block ?from)) (not (clear ?block)) (not (arm-empty))))

  (:action stack
    :parameters (?block ?to)
    :precondition (and (holding ?block) (clear ?to))
    :effect (and (on ?block ?to) (clear ?block) (arm-empty)
                 (not (holding ?block)) (not (clear ?to)))))
