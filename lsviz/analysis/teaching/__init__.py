"""The mathematics behind the teaching layers: other parameter values, descents and simulated samples."""
