"""Serves hnswlib to the vectors suite.

Usage: hnswlib_peer.py BASE QUERIES DIMENSIONS, where the files hold float32 unit
vectors.

It builds on all cores and prints {"seconds": ..., "ids": the exact neighbours}.
Then, for each line of input, it runs all queries on one thread with that ef and
prints {"seconds": ..., "ids": the neighbours found}.
"""

import json
import os
import sys
import time

import hnswlib
import numpy as np

K = 10
# These are hnswlib's defaults.
M = 16
EF_CONSTRUCTION = 200


def main(base_file: str, queries_file: str, dimensions: int) -> None:
    base = np.fromfile(base_file, dtype="<f4").reshape(-1, dimensions)
    queries = np.fromfile(queries_file, dtype="<f4").reshape(-1, dimensions)
    start = time.perf_counter()
    index = hnswlib.Index(space="ip", dim=dimensions)
    index.init_index(len(base), M=M, ef_construction=EF_CONSTRUCTION)
    index.add_items(base, num_threads=len(os.sched_getaffinity(0)))
    seconds = time.perf_counter() - start
    exact = [
        np.argpartition(cosines, -K)[-K:].tolist()
        for first in range(0, len(queries), 100)
        for cosines in queries[first : first + 100] @ base.T
    ]
    print(json.dumps({"seconds": seconds, "ids": exact}), flush=True)
    for line in sys.stdin:
        index.set_ef(int(line))
        # One call for all queries keeps Python out of the time.
        start = time.perf_counter()
        ids, _ = index.knn_query(queries, k=K, num_threads=1)
        seconds = time.perf_counter() - start
        print(json.dumps({"seconds": seconds, "ids": ids.tolist()}), flush=True)


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], int(sys.argv[3]))
