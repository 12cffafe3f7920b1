"""Ranks documents by bm25s, by MiniLM and by the reciprocal rank fusion of the two.

Usage: quality_peers.py CORPUS MODEL CACHE LANGUAGE, with JSON queries on stdin.
CORPUS is a BEIR corpus file or a folder of Markdown. Prints, for each system, the
first document ids for each query. MiniLM is run only on English.
"""

import hashlib
import json
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import bm25s
import numpy as np
import onnxruntime
import Stemmer
from numpy.typing import NDArray
from tokenizers import Tokenizer

WINDOW = 256
PASSAGE_WORDS = 130
FUSION_DEPTH = 100
FUSION_K = 60
# Ten are judged, and one may be the document that the query was taken from.
DEPTH = 11

Matrix = NDArray[np.float32]


def read(corpus: Path) -> tuple[list[str], list[list[str]]]:
    """Returns ids and passages. An abstract is one passage, as BEIR has it."""
    if corpus.is_file():
        with corpus.open(encoding="utf-8") as file:
            records = [json.loads(line) for line in file]
        abstracts = [[f"{r.get('title', '')} {r['text']}"] for r in records]
        return [str(r["_id"]) for r in records], abstracts
    ids, pages = [], []
    for path in sorted(corpus.rglob("*.md")):
        words = path.read_text(encoding="utf-8").split()
        starts = range(0, max(len(words), 1), PASSAGE_WORDS)
        ids.append(path.relative_to(corpus.parent).as_posix())
        pages.append([" ".join(words[i : i + PASSAGE_WORDS]) for i in starts])
    return ids, pages


def keyword_scores(texts: list[str], queries: list[str], language: str) -> Matrix:
    stemmer = Stemmer.Stemmer(language)
    options = {"stemmer": stemmer, "stopwords": language, "show_progress": False}
    index = bm25s.BM25()
    index.index(bm25s.tokenize(texts, **options), show_progress=False)
    asked = bm25s.tokenize(queries, return_ids=False, **options)
    return np.array([index.get_scores(words or [""]) for words in asked])


def embed(model: Path, texts: list[str]) -> Matrix:
    tokenizer = Tokenizer.from_file(str(model / "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(WINDOW)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(model / "model_quantized.onnx", options)

    def pooled(text: str) -> Matrix:
        ids = np.array([tokenizer.encode(text).ids], dtype=np.int64)
        rest = {"attention_mask": np.ones_like(ids), "token_type_ids": ids * 0}
        mean = session.run(None, {"input_ids": ids, **rest})[0][0].mean(axis=0)
        return np.asarray(mean / np.linalg.norm(mean), dtype=np.float32)

    with ThreadPoolExecutor() as pool:
        return np.array(list(pool.map(pooled, texts)))


def vector_scores(
    model: Path, cache: Path, documents: list[list[str]], queries: list[str]
) -> Matrix:
    """Scores a document by its nearest passage."""
    saved = cache / f"{hashlib.sha256(json.dumps(documents).encode()).hexdigest()}.npy"
    if not saved.exists():
        np.save(saved, embed(model, [text for d in documents for text in d]))
    cosines = embed(model, queries) @ np.load(saved).T
    firsts = np.cumsum([0] + [len(d) for d in documents[:-1]])
    return np.asarray(np.maximum.reduceat(cosines, firsts, axis=1))


def ranked(scores: Matrix) -> list[list[int]]:
    order = np.argsort(-scores, axis=1, kind="stable")[:, :FUSION_DEPTH]
    return [[int(i) for i in row if s[i] > 0] for row, s in zip(order, scores)]


def fused(*rankings: list[int]) -> list[int]:
    votes: Counter[int] = Counter()
    for ranking in rankings:
        for rank, document in enumerate(ranking, 1):
            # Whole numbers keep ties exact, whatever the order of the additions.
            votes[document] += 10**12 // (FUSION_K + rank)
    return [document for document, _ in votes.most_common()]


def main(corpus: Path, model: Path, cache: Path, language: str) -> None:
    queries = json.load(sys.stdin)
    ids, documents = read(corpus)
    texts = [" ".join(d) for d in documents]
    words = ranked(keyword_scores(texts, queries, language))
    systems = {"bm25s": words}
    if language == "english":
        vectors = ranked(vector_scores(model, cache, documents, queries))
        systems["minilm"] = vectors
        systems["rank-fusion"] = [fused(w, v) for w, v in zip(words, vectors)]
    named = {
        system: [[ids[i] for i in ranking[:DEPTH]] for ranking in rankings]
        for system, rankings in systems.items()
    }
    json.dump(named, sys.stdout)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), Path(sys.argv[3]), sys.argv[4])
