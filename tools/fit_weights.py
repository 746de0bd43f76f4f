#!/usr/bin/env python3
"""Fits the weights with which `plansight locate` combines evidence. Needs numpy.

Each FOLDER holds the answers of `plansight locate --format json --known-fault ...` for the faulty versions of one
program or exercise. Prints how weights that were fitted on the other folders do on each, and then the weights for
knowledge-sources/localizer/src/weights.rs, fitted on all. Programs and projects are fitted apart.
"""

import argparse
import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.float64]

# Draws each weight towards 0, so that a rare signal cannot get a wild one.
PENALTY = 0.1
ROUNDS = 60
# These explain a failure, and have no weight unless they are asked for.
UNWEIGHED = {"crash", "origin", "other_plan", "sanitizer", "state", "unset"}


@dataclass(frozen=True)
class Case:
    strengths: Vector  # a row for each statement that a failing test runs, and a column for each signal
    is_faulty: NDArray[np.bool_]


def fit(cases: list[Case]) -> Vector:
    """The weights under which the chance that falls on faulty statements has the highest mean logarithm."""
    cases = [case for case in cases if case.is_faulty.any()]
    rows = np.concatenate([case.strengths for case in cases])
    is_faulty = np.concatenate([case.is_faulty for case in cases])
    sizes = [len(case.is_faulty) for case in cases]
    starts = np.cumsum([0, *sizes[:-1]])
    weights = np.zeros(rows.shape[1])
    for _ in range(ROUNDS):
        odds = np.exp(rows @ weights)
        chances, wanted = (it / np.repeat(np.add.reduceat(it, starts), sizes) for it in (odds, odds * is_faulty))
        means = np.add.reduceat(rows * chances[:, None], starts)
        curvature = (rows.T * chances) @ rows - means.T @ means + PENALTY * np.eye(len(weights))
        step = np.linalg.solve(curvature, (wanted - chances) @ rows - PENALTY * weights)
        weights += step / max(1.0, np.abs(step).max())
    return weights


def first_place(case: Case, weights: Vector) -> float:
    """The chance that a faulty statement comes first, with ties in random order."""
    evidence = case.strengths @ weights
    return float(case.is_faulty[evidence == evidence.max()].mean())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path, metavar="FOLDER")
    parser.add_argument("--without", action="append", default=[], metavar="SIGNAL", help="leave a signal out")
    parser.add_argument("--add", action="append", default=[], choices=sorted(UNWEIGHED), help="weigh this signal too")
    options = parser.parse_args()
    if len(options.folders) < 2:
        parser.error("name two folders or more, so that each can be held out")
    answers = {
        folder: [
            [statement for statement in json.loads(file.read_bytes())["statements"] if statement["failing"]]
            for file in sorted(folder.glob("*.json"))
        ]
        for folder in options.folders
    }
    seen = {signal for group in answers.values() for rows in group for row in rows for signal in row["evidence"]}
    signals = sorted(seen - set(options.without) - (UNWEIGHED - set(options.add)))
    groups = {
        folder: [
            Case(
                np.array([[row["evidence"].get(signal, 0.0) for signal in signals] for row in rows]),
                np.array([row.get("known_fault", False) for row in rows]),
            )
            for rows in group
        ]
        for folder, group in answers.items()
    }
    for folder, held_out in groups.items():
        weights = fit([case for other, cases in groups.items() if other != folder for case in cases])
        share = np.mean([first_place(case, weights) for case in held_out])
        print(f"{folder}: {len(held_out)} cases held out, {share:.0%} with the fault first")
    for signal, weight in zip(signals, fit([case for cases in groups.values() for case in cases]), strict=True):
        print(f"{signal:20} {weight:5.1f}")


if __name__ == "__main__":
    main()
