"""Cells → numbers, dates and text."""
