"""sweep and run."""

from __future__ import annotations

import json
from argparse import Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from ohno_sat.base.errors import require
from ohno_sat.cli.answering import complain, printable, refuse_overwrite

if TYPE_CHECKING:
    from ohno_sat.studies.runs.table import Table


def sweep(options: Namespace) -> int:
    from ohno_sat.studies import measures
    from ohno_sat.studies.curves import uniqueness_curve
    from ohno_sat.studies.sweeping import measure_all, save_curve
    from ohno_sat.studies.trials import AXES, cross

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


def run(options: Namespace) -> int:
    from ohno_sat.studies.runs.runner import completed
    from ohno_sat.studies.runs.specification import read_experiment
    from ohno_sat.studies.runs.store import FILE_NAME

    experiment = read_experiment(options.experiment, options.trials)
    out = Path(options.out or Path("out", Path(options.experiment).stem))
    written = [FILE_NAME, "results.csv", *["results.parquet"] * options.parquet]
    for name in written:
        refuse_overwrite(str(out / name), [options.experiment])
    if options.parquet:
        require("pyarrow", "parquet")
    shown = options.progress or None
    with completed(experiment, out, options.jobs, options.scheduler, shown) as table:
        table.to_csv(out / "results.csv")
        if options.parquet:
            table.to_parquet(out / "results.parquet")
        _summarise(table, options.json)
        written += _draw(table, out)
    complain(f"wrote {', '.join(written)} in {out}")
    return 0


def _summarise(table: Table, as_json: bool) -> None:
    for series in table.everything:
        labels = {k: v for k, v in table.labels(series).items() if v is not None and k != "sites"}
        name, trials, stopped = " ".join(map(str, labels.values())), 0, 0
        for _, rows in table.trials(series):
            trials += 1
            stopped += any(row["timed_out"] for row in rows)
        if as_json:
            print(json.dumps({"id": name, **labels, "trials": trials, "timed_out": stopped}))
        else:
            print(f"{printable(name)}: {trials} trials, {stopped} timed out")


def _draw(table: Table, out: Path) -> list[str]:
    """The figure of each built-in measure that has one."""
    import pandas as pd

    from ohno_sat.display.plotting.figures import new_figure, save_figure
    from ohno_sat.studies.curves import uniqueness_curve
    from ohno_sat.studies.plots import plot_counts
    from ohno_sat.studies.sweeping import save_curve
    from ohno_sat.studies.trials import AXES

    def series_of(measure: str) -> list[int]:
        return [n for n in table.everything if table.store.series[n]["measure"] == measure]

    written, curves = [], []
    columns = ["measure", "offered", "ambiguous_through", "unique_from", "sites"]
    for series in series_of("threshold"):
        rows = table.frame([series], columns)
        if not rows.empty:
            labels = {axis: table.labels(series)[axis] for axis in AXES}
            curves.append(pd.DataFrame(labels | dict(uniqueness_curve(rows).items())))
    if curves:
        save_curve(pd.concat(curves), out)
        written += ["uniqueness.csv", "uniqueness.png"]
    plotted = ["option_method", "ratio", "kind", "log10_count", "log10_low", "log10_high"]
    counts = table.frame(series_of("counts"), [*AXES, *plotted])
    if counts["log10_count"].notna().any():
        figure = new_figure(7, 4.4)
        plot_counts(counts, ax=figure.subplots())
        save_figure(figure, out / "counts.png")
        written.append("counts.png")
    return written
