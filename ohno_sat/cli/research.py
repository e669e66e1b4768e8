"""sweep."""

import json
from argparse import Namespace
from pathlib import Path

from ohno_sat.cli.answering import complain


def sweep(options: Namespace) -> int:
    from ohno_sat import measures
    from ohno_sat.curves import uniqueness_curve
    from ohno_sat.sweeping import measure_all, save_curve
    from ohno_sat.trials import AXES, cross

    axes = {axis: getattr(options, axis, None) for axis in AXES}
    settings = cross(**axes | {"rules": options.rules or "ohno", "shape": options.shape or "6x6"})
    out = options.out or (None if options.json else "out/sweep")
    if out is not None:
        Path(out).mkdir(parents=True, exist_ok=True)
    rows = measure_all(
        measures.threshold,
        settings,
        options.trials,
        options.seed,
        options.timeout,
        options.jobs,
        None,
    )
    for position, setting in enumerate(settings):
        trials = rows.iloc[position * options.trials : (position + 1) * options.trials]
        curve, undecided = uniqueness_curve(trials), int(trials["timed_out"].sum())
        labels = {axis: value for axis, value in setting.labels().items() if value is not None}
        name = " ".join(map(str, labels.values()))
        if options.json:
            fields = {"id": name, **labels, "shape": setting.shape, "seed": options.seed}
            fields |= {"trials": options.trials, "undecided": undecided}
            print(json.dumps(fields | {"unique_by_clues": curve["share"].tolist()}))
            continue
        half = curve[curve["share"] >= 0.5].head(1)
        reached = [
            f"half are unique from {row.clues} clues (ratio {row.ratio:.2f})"
            for row in half.itertuples()
        ]
        summary = reached[0] if reached else "fewer than half are proved unique with every clue"
        print(f"{name}: {summary}; {options.trials} trials, {undecided} undecided")
    if out is not None:
        save_curve(uniqueness_curve(rows), out)
        complain(f"wrote {Path(out, 'uniqueness.csv')} and {Path(out, 'uniqueness.png')}")
    return 0
