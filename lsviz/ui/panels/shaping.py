from lsviz.documents.study import Study


def show(study: Study) -> None:
    pass
