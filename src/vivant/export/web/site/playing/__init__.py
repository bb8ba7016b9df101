"""What runs in a page's worker beside the engine, whether compiled or in Pyodide."""
