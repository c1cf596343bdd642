"""A document cut down to the cells and settings that its fits and pictures use."""
