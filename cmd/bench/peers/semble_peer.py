"""Ranks passages of code by semble.

Reads {folder: [query, ...]} as JSON on stdin, and prints the system's name and, for
each folder, the first ten hits of each query. Like semble by default, it reads only
source files. If semble's model cannot be had, its keyword mode runs, with all of its
rules for code, and the name says so.
"""

import json
import sys
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from semble.index.create import create_index_from_path
from semble.index.dense import load_model
from semble.search import search


class NoModel:
    """Takes the model's place, since semble embeds even when vectors have no weight."""

    dim = 2

    def encode(self, texts: list[str], **_: Any) -> NDArray[np.float32]:
        return np.ones((len(texts), self.dim), dtype=np.float32)


def main() -> None:
    try:
        model, _ = load_model()
        system, vector_weight = "semble", None
    except OSError as error:
        print(f"semble runs by keywords, without its model: {error}", file=sys.stderr)
        model = NoModel()
        system, vector_weight = "semble-keywords", 0.0

    rankings: dict[str, list[list[dict[str, Any]]]] = {}
    for folder, queries in json.load(sys.stdin).items():
        root = Path(folder)
        words, vectors, chunks, _ = create_index_from_path(
            root, model=model, display_root=root
        )
        rankings[folder] = []
        for query in queries:
            hits = search(query, model, vectors, words, chunks, 10, alpha=vector_weight)
            rankings[folder].append(
                [
                    {
                        "path": hit.chunk.file_path,
                        "lines": [hit.chunk.start_line, hit.chunk.end_line],
                    }
                    for hit in hits
                ]
            )
    json.dump({"system": system, "rankings": rankings}, sys.stdout)


if __name__ == "__main__":
    main()
