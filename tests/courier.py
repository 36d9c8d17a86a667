"""A small task for the front end's tests to alter."""

from goalward.frontend.reader import read_task
from goalward.frontend.source import Source

DOMAIN = """\
(define (domain courier)
  (:requirements :adl :action-costs)
  (:types parcel depot)
  (:predicates (van-at ?d - depot)
               (waiting ?p - parcel ?d - depot)
               (loaded ?p - parcel)
               (done))
  (:functions (total-cost) (toll ?a ?b - depot) - number)
  (:derived (done) (forall (?p - parcel) (loaded ?p)))
  (:action drive
    :parameters (?from ?to - depot)
    :precondition (and (van-at ?from)
                       (or (not (= ?from ?to))
                           (done))
                       (not (van-at ?to)))
    :effect (and (not (van-at ?from))
                 (van-at ?to)
                 (increase (total-cost) (toll ?from ?to))))
  (:action collect
    :parameters (?d - depot)
    :precondition (van-at ?d)
    :effect (and (forall (?p - parcel)
                   (when (waiting ?p ?d)
                     (and (loaded ?p) (not (waiting ?p ?d)))))
                 (increase (total-cost) 0.25))))
"""

PROBLEM = """\
(define (problem one-parcel)
  (:domain courier)
  (:objects hatbox - parcel
            harbour market mill - depot)
  (:init (van-at harbour)
         (waiting hatbox market)
         (= (toll harbour market) 2)
         (= (toll market harbour) 3))
  (:goal (and (done)
              (van-at harbour)))
  (:metric minimize (total-cost)))
"""

PLAN = "(drive harbour market)\n(collect market)\n(drive market harbour)\n"


def read(domain=DOMAIN, problem=PROBLEM, tick=None):
    return read_task(Source("domain", domain), Source("problem", problem), tick)


def read_changed(old, new):
    """The task with the first `old` replaced, in whichever file has it."""
    if old in DOMAIN:
        return read(domain=DOMAIN.replace(old, new, 1))
    assert old in PROBLEM
    return read(problem=PROBLEM.replace(old, new, 1))
