"""Task generators and the benchmark runner."""
