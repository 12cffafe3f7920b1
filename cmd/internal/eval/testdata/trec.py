"""Records what pytrec_eval makes of random rankings: python trec.py > trec.jsonl"""

import json
import random

import pytrec_eval

MEASURES = {"ndcg_cut.10", "recall.1,3,5,10", "recip_rank", "success.5"}
DOCUMENTS = "abcdefghijklmnopqrst"

rng = random.Random(1)
for _ in range(24):
    judged = rng.sample(DOCUMENTS, rng.choice([1, 2, 4, 14]))
    grades = {doc: rng.randint(1, 4) for doc in judged}
    ranking = rng.sample(DOCUMENTS, rng.choice([2, 7, 10, 10]))
    run = {doc: float(-rank) for rank, doc in enumerate(ranking)}
    evaluator = pytrec_eval.RelevanceEvaluator({"q": grades}, MEASURES)
    want = {k: round(v, 9) for k, v in evaluator.evaluate({"q": run})["q"].items()}
    print(json.dumps({"grades": grades, "ranking": ranking, "want": want}))
