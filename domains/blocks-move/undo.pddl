; A is already on B, but has to come off. A plan that ignores deletes never puts it back.
;
;             A
;   A         B
;   B C  ->   C
(define (problem undo)
  (:domain blocks-move)
  (:objects a b c)
  (:init (on a b) (on-table b) (on-table c)
         (clear a) (clear c))
  (:goal (and (on a b) (on b c))))
