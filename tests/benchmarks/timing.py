"""How every benchmark times a piece of work, and words its result."""

from timeit import repeat


def seconds(work, repeats=5, number=1):
    """The best of several runs, since a disturbance can only add time."""
    return min(repeat(work, number=number, repeat=repeats)) / number


def verdict(met, target=""):
    return (f"target {target}: " if target else "") + ("met" if met else "**missed**")
