"""The inner loops. They have a folder to themselves, since any edit in it recompiles them."""
