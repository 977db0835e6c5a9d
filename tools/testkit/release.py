"""Release 0.1.0, installed from git history into an environment of its own.

`installed()` gives it. `run(release.tapete, "audit", ...)` runs its command, and
`run(*release.script(path), ...)` a script on its SDK. For a server, start `release.tapete` with `env=environment()`.
"""

import fcntl
import os
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from testkit.servers import NotInstalled

COMMIT = "ea2fe72"
ROOT = Path(__file__).parents[2]


@dataclass(frozen=True)
class Release:
    folder: Path

    @property
    def source(self) -> Path:
        """The files of the release's commit."""
        return self.folder / "source"

    @property
    def python(self) -> Path:
        return self.folder / "venv" / "bin" / "python"

    @property
    def tapete(self) -> Path:
        return self.python.with_name("tapete")

    def script(self, path: Path) -> list[Path | str]:
        """The command that runs a script. `-I` keeps its folder, the current one and PYTHONPATH off `sys.path`."""
        return [self.python, "-I", path]


def environment(**variables: str) -> dict[str, str]:
    """This process's variables, less those that could lead another Python to today's code, plus `variables`."""
    return {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")} | variables


def run(*command: object, **variables: str) -> str:
    """What a command prints, given these extra environment variables. A failure raises, with its error output."""
    words = [str(word) for word in command]
    done = subprocess.run(words, env=environment(**variables), capture_output=True, text=True, timeout=200)
    if done.returncode:
        raise RuntimeError(f"{' '.join(words)} exited with {done.returncode}:\n{done.stdout}{done.stderr}")
    return done.stdout


def installed(repository: Path = ROOT) -> Release:
    """The release, installed under `build/releases` on first use. Raises NotInstalled without git history."""
    _require_history(repository)
    release = Release(repository / "build" / "releases" / f"{COMMIT}-{sys.implementation.cache_tag}")
    release.folder.parent.mkdir(parents=True, exist_ok=True)
    with release.folder.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        # Written last, so that a broken install is redone. It holds the path, since a venv cannot be moved.
        marker = release.folder / "installed-at"
        if not marker.exists() or marker.read_text() != str(release.folder):
            _install(repository, release)
            marker.write_text(str(release.folder))
    return release


def _require_history(repository: Path) -> None:
    if not shutil.which("git"):
        raise NotInstalled("Release 0.1.0 is installed from git history, and git is not installed.")
    try:
        run("git", "-C", repository, "cat-file", "-e", f"{COMMIT}^{{commit}}")
    except RuntimeError as error:
        raise NotInstalled(
            f"Release 0.1.0 is installed from git history, and this copy lacks its commit, {COMMIT}. "
            "Use a full clone, or run `git fetch --unshallow`."
        ) from error


def _install(repository: Path, release: Release) -> None:
    shutil.rmtree(release.folder, ignore_errors=True)
    release.source.mkdir(parents=True)
    with tempfile.NamedTemporaryFile(suffix=".tar") as archive:
        run("git", "-C", repository, "archive", "--output", archive.name, COMMIT)
        run("tar", "-xf", archive.name, "-C", release.source)
    uv, constraints = Path(sys.executable).with_name("uv"), release.source / "constraints.txt"
    run(uv, "venv", "--python", sys.executable, release.folder / "venv")
    run(uv, "pip", "install", "--python", release.python, "--constraint", constraints, release.source)
