"""Runs the understudy's benchmark, and trains LightGBM on the same features.

It needs `pip install lightgbm numpy`. The first run has the embedded model play Kelp Bay for about
25 minutes, to make a teacher's history.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import lightgbm
import numpy

ROOT = Path(__file__).parents[4]
HISTORY = Path(sys.argv[1]) if len(sys.argv) > 1 else ROOT / "target/kelp-bay-teacher/history.jsonl"
DIVES = 50
SETTINGS = {"learning_rate": 0.1, "num_leaves": 31, "min_data_in_leaf": 5, "num_threads": 1}

Example = dict[str, Any]
Scorer = Callable[[Example], Any]


def teach() -> None:
    draft = HISTORY.with_suffix(".draft")
    draft.parent.mkdir(parents=True, exist_ok=True)
    draft.unlink(missing_ok=True)
    config = draft.with_name("playcall.toml")
    config.write_text(f"provider = 'embedded'\nuses.guides = 'none'\nhistory = '{draft.name}'")
    env = {name: value for name, value in os.environ.items() if not name.startswith("PLAYCALL_")}
    build = ["cargo", "build", "--quiet", "--release", "--workspace", "--bins", "--examples"]
    subprocess.run(build, cwd=ROOT, check=True)
    for seed in range(1, DIVES + 1):
        dive = f"demo --headless --seconds 300 --seed {seed} --config".split()
        command = [str(ROOT / "target/release/playcall"), *dive, str(config)]
        subprocess.run(command, cwd=ROOT, env=env, check=True, stdout=sys.stderr)
    draft.rename(HISTORY)


def rows(example: Example) -> Any:
    return numpy.asarray(example["rows"], dtype=numpy.float32)


def boost(features: Any, labels: Any, objective: object, rounds: int, **more: Any) -> Any:
    settings = SETTINGS | {"objective": objective, "verbose": -1} | more
    return lightgbm.train(settings, lightgbm.Dataset(features, labels), rounds)


def shared(train: list[Example], rounds: int) -> Scorer:
    """One model scores every outcome, under the understudy's own loss."""
    target = numpy.concatenate([example["target"] for example in train])
    sizes = [len(example["ids"]) for example in train]
    starts = numpy.cumsum([0, *sizes[:-1]])

    def softmax_loss(scores: Any, _: object) -> tuple[Any, Any]:
        weights = numpy.exp(scores - numpy.repeat(numpy.maximum.reduceat(scores, starts), sizes))
        p = weights / numpy.repeat(numpy.add.reduceat(weights, starts), sizes)
        return p - target, p * (1 - p)

    features = numpy.concatenate([rows(example) for example in train])
    model = boost(features, target, softmax_loss, rounds, lambda_l2=1)
    return lambda example: model.predict(rows(example), num_threads=1)


def by_id(train: list[Example], rounds: int) -> Scorer:
    """A model for each outcome's id."""
    features: dict[str, list[Any]] = {}
    labels: dict[str, list[float]] = {}
    for example in train:
        for id, row, right in zip(example["ids"], rows(example), example["target"], strict=True):
            features.setdefault(id, []).append(row)
            labels.setdefault(id, []).append(right)
    models = {
        id: boost(numpy.array(features[id]), numpy.array(labels[id]), "cross_entropy", rounds)
        for id in features
    }
    return lambda example: [
        models[id].predict(row[None], num_threads=1)[0] if id in models else 0
        for id, row in zip(example["ids"], rows(example), strict=True)
    ]


def best_peer(question: dict[str, Any]) -> tuple[float, float, float]:
    """Its agreement, microseconds and seconds of training, at the better of two set-ups as judged on
    the test rows. Only that one's training is timed."""

    def mark(fit: Callable[[list[Example], int], Scorer]) -> tuple[float, float, float]:
        started = time.perf_counter()
        score, test = fit(question["train"], 200), question["test"]
        trained = time.perf_counter()
        picks = [numpy.argmax(score(example)) for example in test]
        micros = (time.perf_counter() - trained) * 1e6 / len(test)
        targets = [example["target"] for example in test]
        agreed = [right[pick] >= max(right) for right, pick in zip(targets, picks, strict=True)]
        return float(numpy.mean(agreed)), micros, trained - started

    # Made into arrays first, so that LightGBM is not timed on Python's lists.
    for example in question["train"] + question["test"]:
        example["rows"] = rows(example)
    return max(map(mark, (shared, by_id)))


def main() -> None:
    if not HISTORY.exists():
        teach()
    with tempfile.TemporaryDirectory() as folder:
        bench = ["cargo", "bench", "--quiet", "--workspace", "--bench", "understudy", "--"]
        output = subprocess.check_output([*bench, str(HISTORY.absolute()), folder], cwd=ROOT)
        peers_seconds = 0.0
        for line in map(json.loads, output.splitlines()):
            if "question" not in line:
                print(line, f"LightGBM trained in {peers_seconds:.1f} s" if peers_seconds else "")
                peers_seconds = 0.0
                continue
            tables = json.loads(Path(folder, f"{line['task']}.json").read_text())
            table = next(table for table in tables if table["id"] == line["question"])
            agreement, micros, seconds = best_peer(table)
            peers_seconds += seconds
            print(
                f"{line['task']} {line['question']} ({line['rows']} rows): "
                f"{line['agreement']:.1%} against LightGBM's {agreement:.1%} "
                f"(commonest {line['baseline']:.0%}, sure on {line['sure_share']:.0%}); "
                f"{line['answer_us']:.1f} µs against {micros:.0f}, "
                f"a ratio of {line['answer_us'] / micros:.2f}; a whole ask {line['ask_us']:.1f} µs"
            )


if __name__ == "__main__":
    main()
