"""Give the readers mutated input from the tests, and print each distinct crash or hang. It needs Linux.

The exit code is 1 if there was one. Each comes with the arguments that repeat it.
"""

import argparse
import contextlib
import functools
import gc
import os
import resource
import shutil
import signal
import sys
import tempfile
import time
import traceback
from collections import Counter
from pathlib import Path
from random import Random

sys.path.insert(0, str(Path(__file__).parents[2]))

from scripts.fuzz.targets import TARGETS
from stilltrue.text.printing import printable_lines
from stilltrue.text.recent import forget_idle_pieces

MEMORY_BYTES = 2 << 30
HANG_SECONDS = 10  # of processor time, for one input
ROUNDS_BETWEEN_CLEARINGS = 100


class Hang(BaseException):
    """Not an Exception, which the product would catch."""


def _hang(*_: object) -> None:
    raise Hang


def _clear_caches() -> None:
    """They are sized for one project, and would fill up with the giant inputs of thousands."""
    for each in gc.get_objects():
        if isinstance(each, functools._lru_cache_wrapper) and each.cache_info().maxsize:
            each.cache_clear()
    forget_idle_pieces()


def one_round(name: str, seed: int, scratch: Path, counts: Counter[str]) -> BaseException | None:
    """In a new project and an empty home folder, so that the seed alone repeats it."""
    for folder in ("home", "project"):
        shutil.rmtree(scratch / folder, ignore_errors=True)
        (scratch / folder).mkdir()
    # Without this, a repository around the folder would be the project, and be written to.
    (scratch / "project" / "stilltrue.toml").touch()
    with contextlib.chdir(scratch / "project"):
        try:
            signal.setitimer(signal.ITIMER_PROF, HANG_SECONDS)
            for _ in TARGETS[name](Random(seed)):
                counts[name] += 1
                signal.setitimer(signal.ITIMER_PROF, HANG_SECONDS)
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            return error
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
    return None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=1, help="0 runs one round, and keeps its folder")
    parser.add_argument("--seed", type=int, default=0, help="that of the first round")
    parser.add_argument("--only", choices=TARGETS, action="append")
    options = parser.parse_args()

    scratch = Path(tempfile.mkdtemp(prefix="stilltrue-fuzz-"))
    kept = {"PATH": os.environ["PATH"], "HOME": str(scratch / "home")}
    os.environ.clear()
    os.environ |= kept | {"GIT_CONFIG_NOSYSTEM": "1", "STILLTRUE_DEBUG": "1"}
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
    signal.signal(signal.SIGPROF, _hang)

    counts: Counter[str] = Counter()
    faults: Counter[object] = Counter()
    spent = dict.fromkeys(options.only or TARGETS, 0.0)
    seed = options.seed
    while seed == options.seed or sum(spent.values()) < options.minutes * 60:
        name, started = min(spent, key=spent.__getitem__), time.monotonic()
        if error := one_round(name, seed, scratch, counts):
            last = traceback.extract_tb(error.__traceback__)[-2 if isinstance(error, Hang) else -1]
            faults[kind := (type(error), last.filename, last.lineno)] += 1
            if faults[kind] == 1:
                told = "".join(traceback.format_exception(error, limit=-6 if options.minutes else None, chain=False))
                print(f"--only {name} --seed {seed} --minutes 0\n{printable_lines(told[-4000:])}", flush=True)
        spent[name] += time.monotonic() - started
        seed += 1
        if seed % ROUNDS_BETWEEN_CLEARINGS == 0:
            _clear_caches()

    print(*(f"{count:>9,} {name}" for name, count in counts.items()), sep="\n")
    print(f"{counts.total():>9,} inputs in {time.process_time():.0f} s of processor time, {len(faults)} faults")
    if options.minutes:
        shutil.rmtree(scratch)
    else:
        print(f"The last input is in {scratch}.")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())
