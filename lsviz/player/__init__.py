"""The board with the few controls that an audience needs, for any host that can carry text."""
