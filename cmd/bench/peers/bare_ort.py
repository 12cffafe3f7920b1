"""Times ONNX Runtime alone on texts that are already tokenized.

Usage: bare_ort.py MODEL TOKENIZER TEXTS, where each line of TEXTS is a JSON string.
Prints {"tokens": ..., "seconds": ...}.
"""

import json
import os
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

WINDOW = 256


def main(model: str, tokenizer_file: str, texts_file: str) -> None:
    tokenizer = Tokenizer.from_file(tokenizer_file)
    tokenizer.no_padding()
    tokenizer.enable_truncation(WINDOW)
    with open(texts_file, encoding="utf-8") as file:
        texts = [json.loads(line) for line in file]
    # A text longer than the window is run in several pieces, as anole must.
    pieces = [
        piece.ids
        for encoding in tokenizer.encode_batch(texts)
        for piece in [encoding, *encoding.overflowing]
    ]
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(model, options)

    def run(ids: list[int]) -> None:
        row = np.array([ids], dtype=np.int64)
        mask, kinds = np.ones_like(row), np.zeros_like(row)
        session.run(
            None, {"input_ids": row, "attention_mask": mask, "token_type_ids": kinds}
        )

    start = time.perf_counter()
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        list(pool.map(run, pieces))
    seconds = time.perf_counter() - start
    print(json.dumps({"tokens": sum(map(len, pieces)), "seconds": seconds}))


if __name__ == "__main__":
    main(*sys.argv[1:])
