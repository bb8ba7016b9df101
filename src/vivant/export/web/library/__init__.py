"""Python that a page runs in place of native modules. It is compiled like any other code."""
