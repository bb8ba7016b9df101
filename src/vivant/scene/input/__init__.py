"""What reaches a scene from outside, and its record."""
