"""What a view asks of a class, and what comes back."""
