"""A field's program as vector machine code. Numba would take seconds to compile each one."""
