"""Writes logits.json, the PyTorch values that the Rust forward pass is held to.

Needs `pip install torch transformers`.
"""

import json
from pathlib import Path

import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

MODEL = "MoritzLaurer/deberta-v3-base-zeroshot-v2.0"
REVISION = "8e7e5af5983a0ddb1a5b45a38b129ab69e2258e8"

# Long enough to reach the position buckets that far-apart tokens share.
CREW = " ".join(f"Diver {n} air: {n * 7 % 100} percent." for n in range(1, 70))
PAIRS = [
    ("Unknown.", "Yes"),
    ("Guard health: badly hurt. Intruder: armed, close.", "What next? Run for help"),
    ("Guard health: badly hurt. Intruder: armed, close.", "What next? Attack"),
    ("Lieu: forêt hantée. 天気: 雨. Mood: 😱  and   spaces.", "Is it raining? Yes"),
    (CREW[: len(CREW) // 3], "Who needs air? The first diver"),
    (CREW, "Is anyone nearly out of air? Yes"),
]


def main() -> None:
    tokenizer = AutoTokenizer.from_pretrained(MODEL, revision=REVISION)
    model = AutoModelForSequenceClassification.from_pretrained(
        MODEL, revision=REVISION, dtype=torch.float32
    )
    lines = []
    for premise, hypothesis in PAIRS:
        tokens = tokenizer(premise, hypothesis)["input_ids"]
        with torch.no_grad():
            logits = model(torch.tensor([tokens])).logits[0].tolist()
        case = {"premise": premise, "hypothesis": hypothesis, "tokens": tokens, "logits": logits}
        lines.append(json.dumps(case, ensure_ascii=False, separators=(",", ":")))
    text = "[\n" + ",\n".join(lines) + "\n]\n"
    Path(__file__).with_name("logits.json").write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
