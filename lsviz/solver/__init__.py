"""From a formula and arrays to the best parameters. docs/internals/methods.md has the mathematics.

`linear_model` solves whatever `separable` recognises, and `nonlinear` searches for the rest. `robust` and
`errors_in_x` repeat either one with new weights.
"""
