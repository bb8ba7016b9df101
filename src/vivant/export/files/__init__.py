"""Writing an output so that nothing is lost."""
