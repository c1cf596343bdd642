"""The pages of the Predict tab."""
