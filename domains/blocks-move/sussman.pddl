; The Sussman anomaly: whichever goal is reached first, and directly, has to be undone.
;
;             A
;   C         B
;   A B  ->   C
(define (problem sussman)
  (:domain blocks-move)
  (:objects a b c)
  (:init (on c a) (on-table a) (on-table b)
         (clear c) (clear b))
  (:goal (and (on a b) (on b c))))
