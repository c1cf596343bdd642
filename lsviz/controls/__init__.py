"""The controls that the app and the player share, as records. Each host draws them with its own widgets."""
