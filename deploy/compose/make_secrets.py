"""Makes the secrets that are missing, and never replaces one. Each folder is a volume, seen only by its user."""

import os
import secrets
import sys
from pathlib import Path

from tapete_runtime.auth.keys import create_keys


def kept(path: Path, text: str, mode: int) -> str:
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_suffix(".draft")
        with draft.open("w") as file:
            draft.chmod(mode)
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    return path.read_text()


def make_secrets(folder: Path) -> None:
    # PostgreSQL and Grafana run as other users, so their files are open to whoever has the volume.
    kept(folder / "grafana/password", secrets.token_hex(16), 0o644)
    password = kept(folder / "postgres/password", secrets.token_hex(32), 0o644)
    kept(folder / "tapete/pgpass", f"*:*:*:tapete:{password}\n", 0o600)
    if not (folder / "tapete/keys.json").exists():
        create_keys(folder / "tapete/keys.json")


if __name__ == "__main__":
    make_secrets(Path(sys.argv[1]))
