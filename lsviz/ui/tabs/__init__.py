"""The tabs under the board. Only the open one runs."""
