import gc


def pytest_collection_finish():
    gc.freeze()  # Or every full collection walks all the libraries and thousands of tests.
