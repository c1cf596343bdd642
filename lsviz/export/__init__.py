"""A fit as files and text that leave the app."""
