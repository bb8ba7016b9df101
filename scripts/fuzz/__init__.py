"""Coverage-guided fuzzing of what Vivant parses."""
