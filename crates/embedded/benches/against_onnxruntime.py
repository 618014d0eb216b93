"""Times Playcall's forward pass and onnxruntime's in turn, on the same tokens and threads.

Needs `pip install torch transformers onnx onnxruntime`.
"""

import json
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
import onnxruntime
import torch
from transformers import AutoModelForSequenceClassification

MODEL = "MoritzLaurer/deberta-v3-base-zeroshot-v2.0"
REVISION = "8e7e5af5983a0ddb1a5b45a38b129ab69e2258e8"
SHAPES = [(1, 200), (4, 50), (1, 500)]
ROUNDS = 11


def export(path: Path) -> None:
    model = AutoModelForSequenceClassification.from_pretrained(
        MODEL, revision=REVISION, dtype=torch.float32
    )
    torch.onnx.export(
        model,
        (torch.ones((2, 16), dtype=torch.long),),
        path,
        input_names=["tokens"],
        dynamic_axes={"tokens": {0: "sequences", 1: "length"}},
        dynamo=False,
    )


def compare(onnx: Path, threads: int) -> None:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    session = onnxruntime.InferenceSession(onnx, options)
    command = ["cargo", "bench", "--quiet", "--workspace", "--bench", "forward", "--"]
    pipe = subprocess.PIPE
    with subprocess.Popen([*command, str(threads)], stdin=pipe, stdout=pipe, text=True) as rust:
        assert rust.stdin and rust.stdout
        for shape in SHAPES:
            tokens = np.random.default_rng(1).integers(1000, 30000, shape)
            ours, theirs = [], []
            for _ in range(ROUNDS):
                print(json.dumps(tokens.tolist()), file=rust.stdin, flush=True)
                ours.append(float(rust.stdout.readline()))
                started = time.perf_counter()
                session.run(None, {"tokens": tokens})
                theirs.append((time.perf_counter() - started) * 1000)
                time.sleep(0.2)  # Its threads spin for a while, which would slow the other side.
            a, b = statistics.median(ours), statistics.median(theirs)
            print(
                f"{threads} thread(s), {shape[0]} x {shape[1]} tokens: "
                f"playcall {a:.0f} ms, onnxruntime {b:.0f} ms, {b / a:.2f} times as fast"
            )


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        onnx = Path(folder, "model.onnx")
        export(onnx)
        for threads in (1, 2):
            compare(onnx, threads)


if __name__ == "__main__":
    main()
