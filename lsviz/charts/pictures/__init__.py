"""What a saved picture has that the board has not."""
