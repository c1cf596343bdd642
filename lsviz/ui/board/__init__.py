"""The live component: its Python side, its socket, and the scripts that draw it."""
