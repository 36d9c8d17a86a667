; Three blocks on the table become one tower.
;
;               A
;               B
;   A B C  ->   C
(define (problem stack)
  (:domain blocks-arm)
  (:objects a b c)
  (:init (on-table a) (on-table b) (on-table c)
         (clear a) (clear b) (clear c) (arm-empty))
  (:goal (and (on a b) (on b c))))
