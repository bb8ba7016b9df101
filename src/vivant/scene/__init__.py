"""Scenes, and the clock, randomness and input that turn one into pictures."""
