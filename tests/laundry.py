"""A small temporal task that uses most of the language, for the reader's tests."""

from courier import read

DOMAIN = """\
(define (domain laundry)
  (:requirements :typing :durative-actions :duration-inequalities :timed-initial-literals)
  (:types load place)
  (:predicates (at ?l - load ?p - place) (clean ?l - load) (dry ?l - load) (free) (open)
               (path ?a ?b - place))
  (:functions (weight ?l - load) (damp ?l - load) (tariff) (bill))
  (:action carry
    :parameters (?l - load ?a ?b - place)
    :precondition (and (at ?l ?a) (path ?a ?b))
    :effect (and (not (at ?l ?a)) (at ?l ?b)))
  (:durative-action wash
    :parameters (?l - load ?p - place)
    :duration (= ?duration (* 2 (weight ?l)))
    :condition (and (at start (free))
                    (over all (at ?l ?p))
                    (at end (open)))
    :effect (and (at start (not (free)))
                 (at end (and (free) (clean ?l)))
                 (at end (assign (damp ?l) 5))))
  (:durative-action spin
    :parameters (?l - load)
    :duration (and (>= ?duration 1) (<= ?duration 10))
    :condition (at start (clean ?l))
    :effect (and (at end (increase (bill) (* ?duration (tariff))))
                 (when (and (at start (> (damp ?l) 0)) (over all (open)))
                       (at end (dry ?l))))))
"""
PROBLEM = """\
(define (problem monday) (:domain laundry)
  (:objects towels - load hall cellar - place)
  (:init (at towels hall) (path hall cellar) (free)
         (= (weight towels) 3) (= (tariff) 2) (= (bill) 0) (= (damp towels) 0)
         (at 30 (not (open)))
         (at 2.5 (open))
         (at 20 (= (tariff) 1)))
  (:goal (and (dry towels) (at towels cellar)))
  (:metric minimize (+ (total-time) (bill))))
"""
PLAN = "0: (carry towels hall cellar)\n1: (wash towels cellar) [6]\n8: (spin towels) [1]\n"


def read_changed(*changes):
    """Each pair is what to replace, in whichever file has it, and by what."""
    domain, problem = DOMAIN, PROBLEM
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert old in domain + problem
        domain, problem = domain.replace(old, new, 1), problem.replace(old, new, 1)
    return read(domain, problem)
