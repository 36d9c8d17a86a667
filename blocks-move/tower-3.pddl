(define (problem tower-3)
  (:domain blocks-move)
  (:objects
    a b c)
  (:init
    (on-table a)
    (on-table b)
    (on-table c)
    (clear a)
    (clear b)
    (clear c))
  (:goal (and
    (on a b)
    (on b c)
    (on-table c))))
