"""The player as one HTML file, which runs the engine in the browser through Pyodide."""
