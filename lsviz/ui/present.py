SCALE = 1.6


def button(session):
    pass


def is_on():
    return False


def above(session, stage):
    pass


def below(session, stage):
    pass
