#!/usr/bin/env python3
"""Fits the forests with which `plansight check` judges single tokens. Needs numpy and lightgbm.

Each FILE holds the examples of one project, from `cargo bench --bench slip_clues`. `guesses` fits the three forests
that choose what is tried. `trials` fits the one that judges a trial, and wants other projects than those: it prints
how many right tokens each threshold would report, with each project judged by a forest that has not seen it.
"""

import argparse
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import lightgbm
import numpy as np
from numpy.typing import NDArray

FORESTS = Path(__file__).parent.parent / "knowledge-sources/critic/forests"
VALUES = 32
# The clues whose values have no order.
CLASSES = re.compile(
    r"(?!.*\.(same_|in_|reads_|writes_|like_|added_to|set_from))"
    r".*(role|part|name|type|shape|operator|number|_to|_from|kind|outer|storage|_arm"
    r"|\.guard|\.test|\.comparison|\.start|\.step|\.step_by|\.bound|\.array)"
)
# Reports are made where faults outnumber right tokens by far, so that is where the trees must be exact.
WEIGHT_OF_RIGHT = 10
# Trials have few right tokens, which the trees would learn by heart.
WEIGHT_OF_RIGHT_TRIAL = 3
# A guess with lower log odds is no suspect.
GATE = 1.5
# The share of the faults above the gate that each tree's floor may turn away.
LOSS_PER_TREE = 0.001
COMMON = {"objective": "binary", "verbose": -1, "deterministic": True, "force_col_wise": True, "num_threads": 1}
GUESSES = {"num_leaves": 64, "learning_rate": 0.1, "min_data_in_leaf": 30, "min_sum_hessian_in_leaf": 1}
GUESSES |= {"lambda_l2": 10, "cat_smooth": 30, "feature_fraction": 0.25, "max_delta_step": 3}
TRIALS = {"num_leaves": 8, "learning_rate": 0.06, "min_sum_hessian_in_leaf": 5, "lambda_l2": 20}
TRIALS |= {"feature_fraction": 0.15, "extra_trees": True}
TREES = {"variables": 700, "numbers": 400, "operators": 400, "trials": 300}

Rows = NDArray[Any]
Vector = NDArray[np.float64]


@dataclass(frozen=True)
class Project:
    lines: int
    faults: int
    names: list[str]
    rows: Rows


def read(path: Path) -> Project:
    header, body = path.read_bytes().split(b"\n", 1)
    lines, faults, *names = header.decode().split()
    row = np.dtype([("is_seeded", "?"), ("weight", "u1"), ("suspicion", "<f4"), ("clues", "u1", (len(names),))])
    return Project(int(lines), int(faults), names, np.frombuffer(body, row))


def fit(name: str, names: list[str], rows: Rows) -> lightgbm.Booster:
    """Its leaves add up to the log odds, less the logarithm of the weight and, for a trial, less the suspicion."""
    is_trial = name == "trials"
    weight = WEIGHT_OF_RIGHT_TRIAL if is_trial else WEIGHT_OF_RIGHT
    data = lightgbm.Dataset(
        rows["clues"].astype(np.float32),
        rows["is_seeded"],
        weight=np.where(rows["is_seeded"], 1.0, weight * rows["weight"].astype(float)),
        init_score=rows["suspicion"] - np.log(weight) if is_trial else None,
        categorical_feature=[index for index, it in enumerate(names) if CLASSES.fullmatch(it) and not is_trial],
    )
    return lightgbm.train(COMMON | (TRIALS if is_trial else GUESSES), data, TREES[name])


def odds(forest: lightgbm.Booster, rows: Rows) -> Vector:
    return np.asarray(forest.predict(rows["clues"], raw_score=True), dtype=np.float64)


def spell(node: dict[str, Any], used: dict[int, int], shift: float) -> str:
    if "leaf_value" in node:
        return f"{round(node['leaf_value'] + shift, 3):g}"
    if node["decision_type"] == "==":
        values = [int(it) for it in str(node["threshold"]).split("||")]
    else:
        values = [it for it in range(VALUES) if it <= node["threshold"]]
    split = f"{used.setdefault(node['split_feature'], len(used))}:{sum(1 << it for it in values):x}"
    return f"{split} {spell(node['left_child'], used, shift)} {spell(node['right_child'], used, shift)}"


def write(name: str, names: list[str], forest: lightgbm.Booster, floors: Vector, shift: float) -> None:
    used: dict[int, int] = {}
    trees = [it["tree_structure"] for it in forest.dump_model()["tree_info"]]
    lines = [f"{floors[at]:.2f} {spell(tree, used, 0 if at else shift)}" for at, tree in enumerate(trees)]
    (FORESTS / f"{name}.txt").write_text("\n".join([" ".join(names[it] for it in used), *lines, ""]))


def fit_guesses(projects: list[Project]) -> None:
    names, rows = projects[0].names, np.concatenate([it.rows for it in projects])
    is_number, is_operator = (rows["clues"][:, names.index(f"written.{it}")] > 0 for it in ("number", "operator"))
    for name, chosen in ("variables", ~is_number & ~is_operator), ("numbers", is_number), ("operators", is_operator):
        forest, shift = fit(name, names, rows[chosen]), np.log(WEIGHT_OF_RIGHT)
        seeded = rows[chosen & rows["is_seeded"]][::10]
        leaves = np.asarray(forest.predict(seeded["clues"][odds(forest, seeded) + shift > GATE], pred_leaf=True))
        values = [
            np.array([forest.get_leaf_output(tree, leaf) for leaf in range(column.max() + 1)])[column]
            for tree, column in enumerate(leaves.T)
        ]
        floors = np.quantile(np.cumsum(values, axis=0) + shift, LOSS_PER_TREE, axis=1)
        write(name, names, forest, np.append(floors[:-1], GATE), shift)


def fit_trials(projects: list[Project], threshold: float) -> None:
    names, rows = projects[0].names, np.concatenate([it.rows for it in projects])
    scores = []
    for project in projects:
        others = np.concatenate([it.rows for it in projects if it is not project])
        scores.append(project.rows["suspicion"] + odds(fit("trials", names, others), project.rows))
    print("threshold  right tokens in 100,000 lines  share of all faults")
    for level in np.arange(threshold - 1.5, threshold + 2, 0.5):
        is_seeded = rows["is_seeded"][np.concatenate(scores) > level]
        alarms = 100_000 * (~is_seeded).sum() / sum(it.lines for it in projects)
        print(f"{level:9.1f}{alarms:31.2f}{is_seeded.sum() / sum(it.faults for it in projects):21.1%}")
    write("trials", names, fit("trials", names, rows), np.full(TREES["trials"], -np.inf), -threshold)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("stage", choices=["guesses", "trials"])
    parser.add_argument("files", metavar="FILE", nargs="+", type=Path)
    parser.add_argument("--threshold", type=float, default=4.3, help="the log odds from which a trial is reported")
    args = parser.parse_args()
    projects = [read(it) for it in args.files]
    if args.stage == "guesses":
        fit_guesses(projects)
    else:
        fit_trials(projects, args.threshold)


if __name__ == "__main__":
    main()
