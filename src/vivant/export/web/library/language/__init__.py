"""Stand-ins for built-ins, and for the modules that shape functions and classes."""
