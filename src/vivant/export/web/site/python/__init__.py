"""The page that runs a scene's own Python, in Pyodide."""
