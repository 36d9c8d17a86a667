; The top two blocks change places. Where they end up is left open.
;
;   C
;   A       A
;   B  ->   C
(define (problem swap)
  (:domain blocks-arm)
  (:objects a b c)
  (:init (on c a) (on a b) (on-table b)
         (clear c) (arm-empty))
  (:goal (on a c)))
