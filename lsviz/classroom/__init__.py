"""A class: its students, each with a player that follows the teacher and hands in answers."""
