"""Stand-ins for containers and iteration."""
