"""Stand-ins for reading and writing text and bytes."""
