def switch():
    pass


def is_on():
    return False


def sidebar(session, stage):
    pass
