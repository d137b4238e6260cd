"""Write the demo sets: `python -m scripts.demo [FOLDER]`."""

import argparse
from pathlib import Path

from scripts.demo.invoices.build import write_invoices
from scripts.demo.invoices.unlabelled import write_unlabelled
from scripts.demo.judge.build import write_judge
from scripts.demo.pages.build import write_pages

DATA = Path(__file__).resolve().parents[2] / "data"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m scripts.demo", description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=DATA, help="default: data/")
    folder = parser.parse_args().folder
    write_invoices(folder / "invoices")
    write_unlabelled(folder / "unlabelled")
    write_pages(folder / "pages")
    write_judge(folder / "judge", DATA / "judge")


if __name__ == "__main__":
    main()
