"""Writes testdata/clip: a tiny CLIP with random weights, and what transformers makes of some inputs.

Run it from plugins/onnx, with torch, transformers, onnx and pillow installed.
"""

import json
from pathlib import Path

import numpy
import torch
import transformers
from PIL import Image

out = Path("testdata/clip")
(out / "onnx").mkdir(parents=True, exist_ok=True)
torch.manual_seed(1)

texts = [
    "A red sports car",
    "the cat's café isn't OPEN, 24/7!",
    "東京の猫 🐈  and\tİzmir",
    "",
]
tokenizer = transformers.CLIPTokenizer().train_new_from_iterator(
    texts * 3 + ["a car, the cart"], 560
)
tokenizer.backend_tokenizer.save(str(out / "tokenizer.json"))

shape = {
    "hidden_size": 16,
    "intermediate_size": 16,
    "num_hidden_layers": 1,
    "num_attention_heads": 2,
    "projection_dim": 12,
}
ends = {"bos_token_id": tokenizer.bos_token_id, "eos_token_id": tokenizer.eos_token_id}
text = transformers.CLIPTextModelWithProjection(
    transformers.CLIPTextConfig(
        vocab_size=len(tokenizer), attn_implementation="eager", **ends, **shape
    )
).eval()
vision = transformers.CLIPVisionModelWithProjection(
    transformers.CLIPVisionConfig(
        image_size=32,
        patch_size=8,
        initializer_factor=4.0,
        attn_implementation="eager",
        **shape,
    )
).eval()
processor = transformers.CLIPImageProcessor(
    size={"shortest_edge": 32}, crop_size={"height": 32, "width": 32}
)
processor.save_pretrained(out)
(out / "config.json").write_text(
    json.dumps({"model_type": "clip", "projection_dim": 12})
)


class Half(torch.nn.Module):  # type: ignore[misc, unused-ignore]  # untyped without torch
    def __init__(self, model: torch.nn.Module) -> None:
        super().__init__()
        self.model = model

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        return self.model(x)[0]


def export(
    model: torch.nn.Module, example: torch.Tensor, name: str, source: str, result: str
) -> None:
    axes = {
        source: {0: "batch", 1: "length"} if source == "input_ids" else {0: "batch"}
    }
    path = out / "onnx" / name
    torch.onnx.export(
        Half(model).eval(),
        example,
        path,
        input_names=[source],
        output_names=[result],
        dynamic_axes=axes,
        dynamo=False,
    )


expected = []
with torch.no_grad():
    for words in texts:
        ids = tokenizer(words, return_tensors="pt").input_ids
        expected.append(
            {
                "text": words,
                "ids": ids[0].tolist(),
                "vector": text(ids).text_embeds[0].tolist(),
            }
        )
    for name, size in {"wide.png": (101, 60), "tall.png": (21, 40)}.items():
        blobs = numpy.random.default_rng(size[0]).integers(
            0, 256, (4, 4, 3), dtype=numpy.uint8
        )
        picture = Image.fromarray(blobs).resize(size, Image.NEAREST)
        picture.save(out / name)
        values = processor(picture, return_tensors="pt").pixel_values
        expected.append(
            {"picture": name, "vector": vision(values).image_embeds[0].tolist()}
        )
(out / "expected.json").write_text(json.dumps(expected, ensure_ascii=False))
export(
    text,
    tokenizer(texts[0], return_tensors="pt").input_ids,
    "text_model.onnx",
    "input_ids",
    "text_embeds",
)
export(vision, values, "vision_model.onnx", "pixel_values", "image_embeds")
