; Types and action costs. Vans drive on roads. Bikes ride on paths, and carry only letters.
(define (domain delivery)
  (:requirements :typing :action-costs)
  (:types place thing - object
          vehicle parcel - thing
          van bike - vehicle
          letter crate - parcel)
  (:predicates (at ?thing - thing ?place - place)
               (in ?parcel - parcel ?vehicle - vehicle)
               (road ?from ?to - place)
               (path ?from ?to - place))
  (:functions (total-cost) - number
              (driving-time ?from ?to - place) - number
              (cycling-time ?from ?to - place) - number)

  (:action drive
    :parameters (?van - van ?from ?to - place)
    :precondition (and (at ?van ?from) (road ?from ?to))
    :effect (and (at ?van ?to) (not (at ?van ?from))
                 (increase (total-cost) (driving-time ?from ?to))))

  (:action ride
    :parameters (?bike - bike ?from ?to - place)
    :precondition (and (at ?bike ?from) (path ?from ?to))
    :effect (and (at ?bike ?to) (not (at ?bike ?from))
                 (increase (total-cost) (cycling-time ?from ?to))))

  (:action load-letter
    :parameters (?letter - letter ?vehicle - vehicle ?place - place)
    :precondition (and (at ?letter ?place) (at ?vehicle ?place))
    :effect (and (in ?letter ?vehicle) (not (at ?letter ?place))
                 (increase (total-cost) 1)))

  (:action load-crate
    :parameters (?crate - crate ?van - van ?place - place)
    :precondition (and (at ?crate ?place) (at ?van ?place))
    :effect (and (in ?crate ?van) (not (at ?crate ?place))
                 (increase (total-cost) 3)))

  (:action unload
    :parameters (?parcel - parcel ?vehicle - vehicle ?place - place)
    :precondition (and (in ?parcel ?vehicle) (at ?vehicle ?place))
    :effect (and (at ?parcel ?place) (not (in ?parcel ?vehicle))
                 (increase (total-cost) 1))))
