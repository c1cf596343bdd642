"""What a fit says to someone who must decide: which x matters, and which value of it is best."""
