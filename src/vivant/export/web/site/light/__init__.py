"""The page that runs a scene compiled to JavaScript."""
