"""Write a tiny model of each architecture, with random weights, and its outputs.

pip install sentence-transformers sentencepiece && python tiny.py
"""

import io
import json
import shutil
import string
import tempfile
from pathlib import Path

import sentencepiece
import torch
import transformers
from reference import HERE, LONG, ODDITIES, PROSE, logits, tokens, vectors, write
from sentence_transformers import CrossEncoder, SentenceTransformer
from sentence_transformers.sentence_transformer.modules import Pooling, Transformer
from sentencepiece.sentencepiece_model_pb2 import ModelProto
from tokenizers import Regex, Tokenizer, models, normalizers, pre_tokenizers, processors

PROMPTS = {"query": "ask: ", "document": "tell: "}
# Each kind of number and of pooling gets a turn.
FAMILIES = {
    "bert": (torch.float32, "mean", False),
    "xlm-roberta": (torch.float16, "cls", True),
    "mpnet": (torch.bfloat16, "max", True),
}
# A few of NFKC's rules, as code points: the whole map has 240 KB.
RULES = "9\t20\nA\t20\nD\t20\nA0\t20\n7\t\nFF21\t41\nFB01\t66 69\n65 301\tE9\n"


def word_piece(first: str, pad: str, last: str) -> Tokenizer:
    """Return a tokenizer that spells most words letter by letter."""
    letters = string.ascii_lowercase + string.digits
    pieces = [first, pad, last, "[UNK]", "step", "check", "valve", "and", "note"]
    pieces += [*letters, *(f"##{c}" for c in letters), *".:?"]
    vocab = {piece: n for n, piece in enumerate(pieces)}
    tokenizer = Tokenizer(models.WordPiece(vocab, unk_token="[UNK]"))
    tokenizer.normalizer = normalizers.BertNormalizer()
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    tokenizer.add_special_tokens(pieces[:4])
    return tokenizer


def unigram() -> Tokenizer:
    """Train SentencePiece on the test texts, and lay it out as XLM-RoBERTa's."""
    trained = io.BytesIO()
    with tempfile.TemporaryDirectory() as folder:
        rules = Path(folder, "rules.tsv")
        rules.write_text(RULES)
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=iter([*PROSE[:4], *LONG.split(".")]),
            model_writer=trained,
            normalization_rule_tsv=str(rules),
            vocab_size=110,
            hard_vocab_limit=False,
            bos_id=0,
            pad_id=1,
            eos_id=2,
            unk_id=3,
            minloglevel=2,
        )
    proto = ModelProto.FromString(trained.getvalue())
    tokenizer = Tokenizer(models.Unigram([(p.piece, p.score) for p in proto.pieces], 3))
    tokenizer.normalizer = normalizers.Sequence(
        [
            normalizers.Precompiled(proto.normalizer_spec.precompiled_charsmap),
            normalizers.Replace(Regex(" {2,}"), " "),
        ]
    )
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    tokenizer.add_special_tokens(["<s>", "<pad>", "</s>", "<unk>"])
    return tokenizer


def tokenizer_of(family: str) -> Tokenizer:
    """Return a tokenizer that frames texts as the family's own does."""
    if family == "bert":
        tokenizer = word_piece("[CLS]", "[PAD]", "[SEP]")
        tokenizer.post_processor = processors.BertProcessing(("[SEP]", 2), ("[CLS]", 0))
    elif family == "mpnet":
        tokenizer = word_piece("<s>", "<pad>", "</s>")
        tokenizer.post_processor = processors.RobertaProcessing(("</s>", 2), ("<s>", 0))
    else:
        tokenizer = unigram()
        tokenizer.post_processor = processors.TemplateProcessing(
            single="<s> $A </s>",
            pair="<s> $A </s> </s> $B </s>",
            special_tokens=[("<s>", 0), ("</s>", 2)],
        )
    return tokenizer


def save(family: str, folder: Path, *, ranks: bool) -> None:
    """Save a model as transformers does, with weights large enough to matter."""
    tokenizer = tokenizer_of(family)
    config = transformers.AutoConfig.for_model(
        family,
        vocab_size=tokenizer.get_vocab_size(),
        hidden_size=16,
        intermediate_size=24,
        num_hidden_layers=2,
        num_attention_heads=2,
        max_position_embeddings=161,  # beyond MPNet's widest bucket of distances
        pad_token_id=1,
        num_labels=1,
    )
    auto = transformers.AutoModelForSequenceClassification
    model = (auto if ranks else transformers.AutoModel).from_config(config)
    torch.manual_seed(1)
    for name, weights in model.named_parameters():
        mean = 1 if name.endswith("LayerNorm.weight") else 0
        spread = 0.1 if mean or name.endswith("bias") else 0.3
        torch.nn.init.normal_(weights, mean, 2 if "relative" in name else spread)
    model.to(FAMILIES[family][0]).save_pretrained(folder)
    tokenizer.save(str(folder / "tokenizer.json"), pretty=False)
    inputs = ["input_ids", "attention_mask"]
    settings = {
        "tokenizer_class": "PreTrainedTokenizerFast",
        "pad_token": tokenizer.id_to_token(1),
        "sep_token": tokenizer.id_to_token(2),
        "model_max_length": 161 if family == "bert" else 159,
        "model_input_names": inputs + ["token_type_ids"] * (family == "bert"),
    }
    (folder / "tokenizer_config.json").write_text(json.dumps(settings) + "\n")


def main() -> None:
    """Write a sentence model and a cross-encoder of each family."""
    shutil.rmtree(HERE / "tiny", ignore_errors=True)
    exact = {"dtype": torch.float32}
    for family, (_, pooling, include_prompt) in FAMILIES.items():
        folder = HERE / "tiny" / family
        save(family, folder, ranks=False)
        modules = [
            Transformer(str(folder), model_kwargs=exact),
            Pooling(16, pooling, include_prompt=include_prompt),
        ]
        model = SentenceTransformer(modules=modules, prompts=PROMPTS, device="cpu")
        with tempfile.TemporaryDirectory() as saved:
            model.save(saved, create_model_card=False)
            shutil.copytree(Path(saved, "1_Pooling"), folder / "1_Pooling")
            for path in Path(saved).glob("*.json"):
                if not (folder / path.name).exists():
                    shutil.copy(path, folder)
        rows = [row for row in vectors(model, *PROMPTS.values()) if row["text"]]
        write(f"tiny/{family}/vectors.json", rows)

        folder = HERE / "tiny" / f"{family}-cross"
        save(family, folder, ranks=True)
        ranker = CrossEncoder(str(folder), model_kwargs=exact, device="cpu")
        write(f"tiny/{folder.name}/logits.json", logits(ranker))

    tokenizer = Tokenizer.from_file(str(HERE / "tiny/xlm-roberta/tokenizer.json"))
    rows = [tokens(tokenizer, text) for text in PROSE + ODDITIES]
    write("tiny/xlm-roberta/tokens.json", rows)


if __name__ == "__main__":
    main()
