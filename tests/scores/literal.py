"""Rates by their definitions, slowly. A row is (claimed, real, probe, score), and high is alike."""

import numpy as np


def drawn_rows(people=5, strangers=0, digits=3, seed=0):
    dice = np.random.default_rng(seed)
    return [
        (
            f"s{claimed}",
            f"s{real}",
            f"s{real}_{shot}",
            round(dice.normal(1.5 * (claimed == real)), digits),
        )
        for real in range(people + strangers)
        for shot in range(4)
        for claimed in range(people)
    ]


def sides(rows):
    return [
        [s for claimed, real, _, s in rows if (claimed == real) == same] for same in (True, False)
    ]


def auc(rows):
    genuine, impostor = sides(rows)
    return np.mean([(g > i) + (g == i) / 2 for g in genuine for i in impostor])


def searches(rows):
    """Each probe's own scores and its others."""
    return [sides([row for row in rows if row[2] == probe]) for probe in {row[2] for row in rows}]


def identified(rows, rank=1, threshold=-np.inf):
    """bob.measure's detection and identification rate; with no threshold, its CMC."""
    return np.mean(
        [
            max(own) >= threshold and sum(score >= max(own) for score in others) < rank
            for own, others in searches(rows)
            if own
        ]
    )


def false_alarms(rows, threshold):
    return np.mean([max(others) >= threshold for own, others in searches(rows) if not own])


def written(path, rows, form="{0} {1} {2} {3}", header=""):
    path.write_text(header + "".join(form.format(*row) + "\n" for row in rows), "utf-8")
    return path
