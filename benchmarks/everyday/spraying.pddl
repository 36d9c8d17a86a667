; Drones spray plots. They recharge on pads, where canisters of spray are kept, and end on one.
(define (domain spraying)
  (:requirements :typing :numeric-fluents)
  (:types drone plot canister)
  (:predicates (lane ?from ?to - plot) (pad ?here - plot) (above ?drone - drone ?here - plot)
               (flying ?drone - drone) (landed ?drone - drone) (sprayed ?here - plot)
               (kept ?canister - canister ?here - plot))
  (:functions (charge ?drone - drone) (full-charge ?drone - drone) (tank ?drone - drone)
              (distance ?from ?to - plot) (dose ?here - plot))
  (:action take-off
    :parameters (?drone - drone)
    :precondition (and (landed ?drone) (>= (charge ?drone) 1.5))
    :effect (and (not (landed ?drone)) (flying ?drone) (decrease (charge ?drone) 1.5)))
  (:action fly
    :parameters (?drone - drone ?from ?to - plot)
    :precondition (and (flying ?drone) (above ?drone ?from) (lane ?from ?to)
                       (>= (charge ?drone) (distance ?from ?to)))
    :effect (and (not (above ?drone ?from)) (above ?drone ?to)
                 (decrease (charge ?drone) (distance ?from ?to))))
  (:action spray
    :parameters (?drone - drone ?here - plot)
    :precondition (and (flying ?drone) (above ?drone ?here)
                       (>= (tank ?drone) (dose ?here)) (>= (charge ?drone) 0.5))
    :effect (and (sprayed ?here) (decrease (tank ?drone) (dose ?here))
                 (decrease (charge ?drone) 0.5)))
  (:action land
    :parameters (?drone - drone ?here - plot)
    :precondition (and (flying ?drone) (above ?drone ?here) (pad ?here))
    :effect (and (not (flying ?drone)) (landed ?drone)))
  (:action recharge
    :parameters (?drone - drone)
    :precondition (and (landed ?drone) (< (charge ?drone) (full-charge ?drone)))
    :effect (and (assign (charge ?drone) (full-charge ?drone))))
  (:action fill
    :parameters (?drone - drone ?canister - canister ?here - plot)
    :precondition (and (landed ?drone) (above ?drone ?here) (kept ?canister ?here)
                       (<= (tank ?drone) 5))
    :effect (and (not (kept ?canister ?here)) (increase (tank ?drone) 5))))
