"""How an output was made, with nothing private in it."""
