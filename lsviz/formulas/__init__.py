"""Formulas: text → pieces (scan) → terms (words) → a tree (grammar), which is evaluated or printed."""
