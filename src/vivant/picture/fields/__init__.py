"""Fields: a function of `x` and `y`, recorded as a program that any painter can run."""
