"""The wheel's build hook: it builds the browser client into the wheel, where Node.js is present.

It works in a copy, so that the source needs no `node_modules` and is left as it was. `SKIP_PAGES=1` leaves it out.
"""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

BUILT = "tapete_runtime/web/built"
FOLDERS = ("apps/web", "libs/typescript", "libs/tapete_client/words", "protos")
FILES = (".npmrc", "package.json", "package-lock.json", "tsconfig.base.json")
WORKSPACES = ("--workspace=libs/typescript", "--workspace=apps/web")
IS_NEW_ENOUGH = (
    "const [major, minor] = process.versions.node.split('.'); process.exit(+(major * 100 + +minor < 2019))"
)


class BuildPages(BuildHookInterface):  # type: ignore[type-arg]
    _copy: tempfile.TemporaryDirectory[str] | None = None

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable" or os.environ.get("SKIP_PAGES"):
            return
        if not shutil.which("npm") or subprocess.run(["node", "-e", IS_NEW_ENOUGH]).returncode:
            self.app.display_warning("The browser client is left out: it needs Node.js 20.19 or later.")
            return
        self._copy = tempfile.TemporaryDirectory(prefix="tapete-pages-")
        source, copy = Path(self.root), Path(self._copy.name)
        for name in FOLDERS:
            shutil.copytree(source / name, copy / name, ignore=shutil.ignore_patterns("node_modules", "dist"))
        for name in FILES:
            shutil.copy(source / name, copy)
        subprocess.run(
            ["npm", "ci", "--loglevel=error", "--include-workspace-root", *WORKSPACES], cwd=copy, check=True
        )
        subprocess.run(["npm", "run", "--silent", "build", *WORKSPACES], cwd=copy, check=True)
        build_data["force_include"][str(copy / "libs" / BUILT)] = BUILT

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        if self._copy:
            self._copy.cleanup()
