"""Pattern databases and Cartesian abstractions, summed under a saturated cost partitioning."""
