"""A field's program, and noise, as vector machine code. Numba would take seconds for each."""
