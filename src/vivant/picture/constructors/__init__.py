"""The public functions that check what users give, and make nodes of it."""
