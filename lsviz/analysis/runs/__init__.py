"""One model, fitted to many runs."""
