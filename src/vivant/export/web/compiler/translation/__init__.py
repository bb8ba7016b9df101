"""One Python function's syntax tree to JavaScript."""
