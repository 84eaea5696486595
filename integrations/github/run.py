"""What action.yml runs: fetch the history, review the change if there is a key, and annotate what it brought."""

import base64
import json
import os
import secrets
import subprocess
import sys
from pathlib import Path

COULD_NOT_RUN = 2
# -P: a `stilltrue` folder or a `json.py` in the repository under check must not be imported.
STILLTRUE = (sys.executable, "-P", "-m", "stilltrue")
KEY_VARIABLE = "STILLTRUE_API_KEY"


class ActionError(Exception):
    pass


def given(name: str) -> str:
    return os.environ.get(f"INPUT_{name}", "").strip()


def environment(**more: str) -> dict[str, str]:
    """A secret reaches only the one program that needs it."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith("INPUT_") and name != KEY_VARIABLE}
    return kept | more


def annotate(level: str, message: str) -> None:
    escaped = message.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")
    print(f"::{level} title=stilltrue::{escaped}", flush=True)


class Checkout:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def git(self, *args: str, **variables: str) -> str:
        guards = ("-c", f"core.hooksPath={os.devnull}", "-c", "core.fsmonitor=")
        command = ["git", *guards, "-C", str(self.folder), *args]
        env = environment(GIT_TERMINAL_PROMPT="0", **variables)
        done = subprocess.run(command, env=env, capture_output=True, encoding="utf-8", errors="replace", check=False)
        if done.returncode:
            raise ActionError(f"git {args[0]} failed: {done.stderr.strip()}")
        return done.stdout.strip()

    def commit(self, ref: str) -> str:
        """Empty if there is none of that name."""
        try:
            return self.git("rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}")
        except ActionError:
            return ""

    def fetch(self, ref: str, *options: str) -> str:
        self.git("fetch", "--no-tags", "--no-recurse-submodules", *options, "--", "origin", ref, **_login())
        return self.commit("FETCH_HEAD")

    def complete(self) -> None:
        """The history is the evidence for a stale reference, however old."""
        if self.git("rev-parse", "--is-shallow-repository") == "true":
            self.fetch(self.commit("HEAD"), "--unshallow")

    def start_of_the_change(self, event: dict) -> str:
        """Empty where the event has no change: a schedule, a manual run, or a new branch."""
        if since := given("SINCE"):
            return self.commit(since) or self.fetch(since.removeprefix("origin/"))
        if pull := event.get("pull_request"):
            head = pull["head"]["sha"]
            # The event's base can be older than the one that GitHub merged into.
            if self.commit("HEAD^2") == head:
                return self.commit("HEAD^1")
            if head not in self.git("rev-list", "HEAD").split():
                raise ActionError("The checkout does not hold the pull request. Run this on `pull_request`.")
            return self.fetch(f"refs/heads/{pull['base']['ref']}")
        before = event.get("merge_group", {}).get("base_sha") or event.get("before", "")
        return (self.commit(before) or self.fetch(before)) if before.strip("0") else ""


def _login() -> dict[str, str]:
    """For GitHub's server only. The empty header clears the one that the checkout may have left."""
    token, server = given("TOKEN"), os.environ.get("GITHUB_SERVER_URL")
    if not (token and server):
        return {}
    name, login = f"http.{server}/.extraheader", base64.b64encode(f"x-access-token:{token}".encode()).decode()
    first = int(os.environ.get("GIT_CONFIG_COUNT") or 0)
    variables = {"GIT_CONFIG_COUNT": str(first + 2)}
    for index, value in enumerate(("", f"AUTHORIZATION: basic {login}"), first):
        variables |= {f"GIT_CONFIG_KEY_{index}": name, f"GIT_CONFIG_VALUE_{index}": value}
    return variables


def review(folder: Path, since: str) -> bool:
    """False if it failed. Its verdicts stay in the checkout, where the check finds them."""
    endpoint, model, key = given("ENDPOINT"), given("MODEL"), given("API_KEY")
    if not endpoint:
        if key:
            annotate("error", "Not reviewed: `api-key` needs `endpoint` and `model`.")
        return not key
    if not (key and since):
        why = "this event has no change to judge" if key else "there is no key, as for a pull request from a fork"
        annotate("notice", f"Not reviewed: {why}.")
        return True
    command = [*STILLTRUE, "review", f"--since={since}", f"--endpoint={endpoint}", f"--model={model}", "--yes"]
    # It prints words of the pull request's and of the model's, which must not be taken for workflow commands.
    resume = secrets.token_hex(16)
    print(f"::stop-commands::{resume}", flush=True)
    env = environment(**{KEY_VARIABLE: key})
    done = subprocess.run(command, cwd=folder, env=env, stdin=subprocess.DEVNULL, stderr=subprocess.STDOUT, check=False)
    print(f"\n::{resume}::", flush=True)
    if done.returncode:
        annotate("error", "The review did not finish. The log says why.")
    return not done.returncode


def main() -> int:
    path = Path(given("PATH") or ".").resolve()
    if not path.exists():
        raise ActionError(f"{given('PATH')} does not exist. Check the repository out first.")
    folder = path if path.is_dir() else path.parent
    event_file = os.environ.get("GITHUB_EVENT_PATH")
    event = json.loads(Path(event_file).read_bytes()) if event_file else {}
    os.chdir(sys.prefix)  # Windows looks for git in the current folder
    checkout = Checkout(folder)
    checkout.complete()
    since = checkout.start_of_the_change(event)
    is_reviewed = review(folder, since)
    options = ["--format=github", f"--fail-on={given('FAIL_ON') or 'warning'}", *[f"--since={since}"] * bool(since)]
    done = subprocess.run([*STILLTRUE, "check", *options, str(path)], env=environment(), check=False)
    return done.returncode if is_reviewed else COULD_NOT_RUN


if __name__ == "__main__":
    try:
        sys.exit(main())
    except ActionError as error:
        annotate("error", str(error))
        sys.exit(COULD_NOT_RUN)
