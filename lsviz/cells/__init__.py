"""The rules that find a table in a grid of cells and read its columns, with NumPy alone.

They run on Python's strings in a live page, and on Arrow's in `lsviz.tables`: see `typed.kernels`.
"""
