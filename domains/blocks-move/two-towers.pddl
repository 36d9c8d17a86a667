; Two towers are dealt into two others.
;
;   A E       D H
;   B F       F B
;   C G       A E
;   D H  ->   G C
(define (problem two-towers)
  (:domain blocks-move)
  (:objects a b c d e f g h)
  (:init (on a b) (on b c) (on c d) (on-table d)
         (on e f) (on f g) (on g h) (on-table h)
         (clear a) (clear e))
  (:goal (and (on d f) (on f a) (on a g) (on-table g)
              (on h b) (on b e) (on e c) (on-table c))))
