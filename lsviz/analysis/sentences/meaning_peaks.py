"""The sentence for Peaks: how many there are, and which is the largest."""

from lsviz.analysis.results.peak_table import is_clear, peak_rows
from lsviz.analysis.sentences.phrases import Phrases
from lsviz.wording import counted


def peaks(say: Phrases) -> str | None:
    """None for groups, and while any peak is in doubt."""
    rows = peak_rows(say.fit)
    if say.fit.groups or not rows or not all(is_clear(peak.height) for peak in rows):
        return None
    ups = sum((peak.height.value or 0.0) > 0 for peak in rows)
    kinds = (counted(count, word) for count, word in ((ups, "peak"), (len(rows) - ups, "dip")) if count)
    largest = max(rows, key=lambda peak: abs(peak.area.value or 0.0))
    where = f"where {say.bare(say.fit.spec.x[0])} is {say.places([largest.centre])}"
    start = f"The curve of {say.y} has {' and '.join(kinds)}"
    if largest.share is None:
        return f"{start}, {where}."
    return f"{start}. The largest, with {largest.share.value or 0:.0f}% of the area, is {where}."
