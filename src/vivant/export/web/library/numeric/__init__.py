"""Stand-ins for arithmetic and randomness."""
