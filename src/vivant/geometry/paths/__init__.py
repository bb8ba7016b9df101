"""Algorithms on outlines, behind the methods of `Path`."""
