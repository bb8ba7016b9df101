"""From a picture to a flat display list, which painters execute."""
