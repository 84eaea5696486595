"""Print how the findings on a list of pinned repositories differ between two versions of Stilltrue.

The exit code is 0 when every repository was compared, whatever the differences, and 2 otherwise.
"""

import argparse
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT))

from scripts.ecosystem.differences import Difference, compare, report  # noqa: E402
from scripts.ecosystem.repositories import EcosystemError, Pin, checkout, read_pins  # noqa: E402
from scripts.ecosystem.versions import export, findings  # noqa: E402


def parse() -> argparse.Namespace:
    def path(text: str) -> Path:
        return Path(text).absolute()

    parser = argparse.ArgumentParser("python scripts/ecosystem", description=__doc__)
    parser.add_argument("list", type=path, help="tab-separated, with the columns repo (owner/name) and commit")
    parser.add_argument("before", nargs="?", default="HEAD", help="a commit of ours (default: HEAD)")
    parser.add_argument("after", nargs="?", help="another (default: the working tree)")
    parser.add_argument("--clones", type=path, help="a folder of clones named owner+name; others come from GitHub")
    parser.add_argument("--cache", type=path, default=ROOT / "build/ecosystem", help="keeps checkouts and results")
    parser.add_argument("--hints", action="store_true", help="compare hints and info too")
    parser.add_argument("--only", default="", metavar="TEXT", help="only the repositories with this in their name")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="how many checks run at once")
    return parser.parse_args()


def main(options: argparse.Namespace) -> int:
    pins = [pin for pin in read_pins(options.list) if options.only.lower() in pin.repo.lower()]
    if not pins:
        raise EcosystemError(f"{options.list} lists no repository to check")
    versions = [export(ROOT, commit, options.cache) for commit in (options.before, options.after)]

    def one(pin: Pin) -> list[Difference] | None:
        try:
            root = checkout(pin, options.clones, options.cache)
            return compare(pin.repo, *(findings(version, root) for version in versions))
        except EcosystemError as error:
            print(f"{pin.repo} was not compared: {error}", file=sys.stderr)
            return None

    with ThreadPoolExecutor(options.jobs) as pool:
        compared = [each for each in pool.map(one, pins) if each is not None]
    print(report([each for found in compared for each in found if options.hints or each.is_loud]))
    print(f"Compared {len(compared)} of {len(pins)} repositories.")
    return 0 if len(compared) == len(pins) else 2


if __name__ == "__main__":
    try:
        sys.exit(main(parse()))
    except (EcosystemError, OSError) as error:
        print(error, file=sys.stderr)
        sys.exit(2)
