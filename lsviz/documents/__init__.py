"""The one immutable value behind the screen, the edits that change it, and what follows from it."""
