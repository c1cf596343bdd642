"""Many runs as one table, with a column that names the run of each row."""
