from lsviz.charts.stage import Stage


def show(stage: Stage) -> None:
    pass
