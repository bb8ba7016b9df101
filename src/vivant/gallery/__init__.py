"""Scenes that come with Vivant. Each uses the public API alone, and reads as an example."""

NAMES = ("aquarium", "lagoon", "white-room", "ride", "meteors")
