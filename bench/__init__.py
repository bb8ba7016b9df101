"""Benchmarks. `python -m bench [MODULE ...]` prints each figure against its peer."""
