"""A plate of wells: what each holds, and how a selection of them is divided into standards or samples."""
