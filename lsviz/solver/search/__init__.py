"""The parts of the search for a nonlinear fit. `lsviz.solver.nonlinear` puts them together.

A batch is a matrix with one row for each candidate and one column for each searched parameter. Overflow
is an ordinary event here: the entry point silences NumPy, and a candidate that overflows costs infinity.
"""
