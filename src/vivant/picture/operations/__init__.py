"""What is worked out from a whole picture."""
