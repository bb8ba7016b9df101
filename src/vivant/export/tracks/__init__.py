"""How each thing in an animation changes over time, apart from any file format."""
