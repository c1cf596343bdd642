"""Where a chart's panels and words go, worked out from the size of the chart and of its type."""
