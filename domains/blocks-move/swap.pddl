; The top two blocks change places. Where they end up is left open.
;
;   C
;   A       A
;   B  ->   C
(define (problem swap)
  (:domain blocks-move)
  (:objects a b c)
  (:init (on c a) (on a b) (on-table b)
         (clear c))
  (:goal (on a c)))
