"""Time the library beside its peers, and print a Markdown table."""

import argparse
import pkgutil
from importlib import import_module
from itertools import cycle
from pathlib import Path

from matplotlib.figure import Figure

from benchmarks import jobs
from benchmarks.racing import Entry, Race

HEADER = """\
| Job | Input | Accuracy | robustlib | Fastest peer | Speed-up | Target |
|---|---|---|---|---|---|---|"""


def describe(entry: Entry) -> str:
    """Return an entry's time and accuracy."""
    return f"{float(f'{1000 * entry.seconds:.3g}'):g} ms, {entry.accuracy:.3g}"


def table_row(race: Race) -> str:
    """Return a race as a row under `HEADER`."""
    peer = race.fastest_peer
    ratio, target = f"{float(f'{race.speed_up:.3g}'):,g}", "none"
    if race.target is not None:
        target = f"{race.target:g}x" + ("" if race.speed_up >= race.target else ", **missed**")
    cells = [race.job, race.case, race.measure, describe(race.ours)]
    cells += [f"{peer.name}: {describe(peer)}", f"{ratio}x", target]
    return f"| {' | '.join(cells)} |"


def plot(races: list[Race]) -> Figure:
    """Chart each contestant's accuracy against its time, a panel for each race."""
    figure = Figure(figsize=(9, 4.2), layout="constrained")
    for number, race in enumerate(races, start=1):
        axes = figure.add_subplot(1, len(races), number, title=race.job)
        axes.set(xlabel="milliseconds a set", ylabel=race.measure)
        for entry, marker in zip([race.ours, *race.peers], cycle("os^D"), strict=False):
            axes.scatter(1000 * entry.seconds, entry.accuracy, marker=marker, label=entry.name)
        axes.margins(0.2)
        axes.set_xlim(left=0)
        axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.2), frameon=False)
    return figure


def main() -> None:
    """Run the jobs named on the command line, or all of them."""
    names = [module.name for module in pkgutil.iter_modules(jobs.__path__)]
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("jobs", nargs="*", metavar="JOB", help=f"any of: {', '.join(names)}")
    parser.add_argument("--data", type=Path, metavar="DIR", help="a folder of outside data")
    parser.add_argument("--all-peers", action="store_true", help="give every peer a row")
    parser.add_argument("--plot", type=Path, metavar="FILE", help="chart mAA against time")
    options = parser.parse_args()
    if unknown := set(options.jobs) - set(names):
        parser.error(f"no such job: {', '.join(sorted(unknown))}")
    if options.data and not options.data.is_dir():
        parser.error(f"{options.data} is not a folder")

    print(HEADER)
    races = []
    for name in options.jobs or names:
        for race in import_module(f"{jobs.__name__}.{name}").run(options.data):
            races.append(race)
            for peer in race.peers if options.all_peers else [race.fastest_peer]:
                print(table_row(race._replace(peers=[peer])), flush=True)
    if options.plot:
        plot([race for race in races if race.measure == "mAA"]).savefig(options.plot)


if __name__ == "__main__":
    main()
