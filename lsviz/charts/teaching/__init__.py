def add_layers(stage, board, with_spaces):
    pass
