"""Write the fixtures beside this file from Hugging Face's own libraries.

pip install sentence-transformers && python reference.py
"""

import hashlib
import json
import os
from itertools import accumulate
from pathlib import Path

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

from sentence_transformers import SentenceTransformer
from sentence_transformers.sentence_transformer.modules import Pooling
from tokenizers import Tokenizer

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
HERE = Path(__file__).parent

PROSE = [
    "How do I rotate the keys?",
    "Backups run at 02:00 UTC.\r\nRestore one with `vault restore --id=42`.\r\n",
    "Le café de Zoë ferme à minuit; ¿y el de Íñigo? Straße, Ångström, İstanbul.",
    "東京の天気は晴れです。数据库备份失败了。",
    "비밀번호를 바꾸려면 설정을 여세요.",
    "Shipped 🎉 by the team 👩‍👩‍👧 with ❤️ from 🇳🇿",
    "",
]
ODDITIES = [
    "cafe\u0301 and caf\u00e9, a\u0323\u0302 and \u0301alone",
    "ΟΔΟΣ Привет, ёж! مَرْحَبًا שָׁלוֹם नमस्ते สวัสดี",
    "nul\x00bell\x07tab\tfeed\x0cnext\x85soft\u00adzero\u200bbom\ufeffbad\ufffd",
    "no\u00a0break\u2003em\u2028line\u3000wide",
    "[CLS] then[SEP]glued [MASK][PAD] [UNK] [cls] [ SEP ] [SEP [unused1] ##ing",
    "a" * 100 + " " + "a" * 101 + " " + "é" * 100 + " " + "한" * 34,
    "max_conn=10 $5 a/b C++ v1.2.3 don't \u201cquoted\u201d \u2014 1\u20442 \u2260",
    "\uff21\uff22\uff23 \ufb01ne \uf900x \U00020000y Go言語 ガギグ",
    " \r\n\t ",
]
# Over the 128 tokens at which an export's tokenizer.json would stop.
LONG = " ".join(f"Step {n}: check valve {n * 7} and note it." for n in range(20))


def tokens(tokenizer: Tokenizer, text: str) -> dict[str, object]:
    """Return a text's ids, and the byte offset at which each starts."""
    encoding = tokenizer.encode(text, add_special_tokens=False)
    byte_at = [0, *accumulate(len(c.encode()) for c in text)]
    starts = [byte_at[start] for start, _ in encoding.offsets]
    return {"text": text, "ids": encoding.ids, "starts": starts}


def plane(tokenizer: Tokenizer, number: int) -> dict[str, object]:
    """Hash the ids of each code point of a plane, set between two letters."""
    points = range(number << 16, (number + 1) << 16)
    text = " ".join(f"a{chr(p)}b" for p in points if not 0xD800 <= p < 0xE000)
    ids = tokenizer.encode(text, add_special_tokens=False).ids
    digest = hashlib.sha256(" ".join(map(str, ids)).encode())
    return {"plane": number, "sha256": digest.hexdigest()}


def vector(
    model: SentenceTransformer, case: str, text: str, prompt: str | None = None
) -> dict[str, object]:
    """Return a text's unit vector, in ten-thousandths."""
    values = model.encode(text, prompt=prompt, normalize_embeddings=True)
    return {
        "case": case,
        "text": text,
        "vector": [round(float(x) * 1e4) for x in values],
    }


def write(name: str, rows: list[dict[str, object]]) -> None:
    """Write a JSON array with a row on each line."""
    lines = ",\n".join(json.dumps(row, separators=(",", ":")) for row in rows)
    (HERE / name).write_text(f"[\n{lines}\n]\n", encoding="utf-8")


def main() -> None:
    """Write tokens.json, planes.json and vectors.json."""
    tokenizer = Tokenizer.from_pretrained(MODEL)
    tokenizer.no_truncation()
    tokenizer.no_padding()
    write("tokens.json", [tokens(tokenizer, text) for text in PROSE + ODDITIES])
    # The other planes are unassigned, or private like the fifteenth.
    write("planes.json", [plane(tokenizer, n) for n in (0, 1, 2, 3, 14, 15)])

    model = SentenceTransformer(MODEL, device="cpu")
    rows = [vector(model, "stock", text) for text in [*PROSE, LONG]]
    rows.append(vector(model, "prompt", PROSE[0], "query: "))
    model[1] = Pooling(384, "mean", include_prompt=False)
    rows.append(vector(model, "prompt not pooled", PROSE[0], "query: "))
    for mode in ("cls", "max"):
        model[1] = Pooling(384, mode)
        rows.append(vector(model, mode, PROSE[0]))
    write("vectors.json", rows)


if __name__ == "__main__":
    main()
