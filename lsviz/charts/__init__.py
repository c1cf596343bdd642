"""What a study looks like: charts described once, for the live board and for still pictures alike."""
