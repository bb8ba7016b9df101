"""The artwork of `lagoon`: its water, and its fish."""
