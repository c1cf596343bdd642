"""Runs the benchmarks and prints their tables: python -m tests.benchmarks [--field FOLDER] [TOPIC ...]"""

import argparse
from importlib import import_module
from pathlib import Path

TOPICS = (
    "linear",
    "nonlinear",
    "peaks",
    "outliers",
    "runs",
    "assays",
    "forecasts",
    "reading",
    "decisions",
    "suggestions",
    "coverage",
    "growth",
    "dragging",
    "live_page",
    "notebook",
    "pages",
    "features",
    "uploading",
    "command",
    "jobs",
    "crowd",
    "classroom",
    "queueing",
)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("topics", nargs="*", metavar="TOPIC", help=", ".join(TOPICS))
    parser.add_argument("--field", type=Path, help="a folder of published problems, with its problems.json")
    options = parser.parse_args()
    for topic in options.topics or TOPICS:
        print(f"\n## {topic.capitalize()}\n\n| Work | lsviz | Peers | Result |\n| --- | --- | --- | --- |")
        for row in import_module(f"tests.benchmarks.{topic}").run(options.field):
            print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
