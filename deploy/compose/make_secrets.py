"""Makes the secrets that are missing, and never replaces one. Each folder is a volume, seen only by its user.

The operator's is `tapete`. Each service's is mounted inside it, where `tapete admin keys` writes.
"""

import secrets
import sys
from pathlib import Path

from tapete_runtime.auth.key_file import create_keys, hand_out, split_keys
from tapete_runtime.auth.private_files import write_private
from tapete_runtime.config.settings import SERVICES


def kept(path: Path, text: str, mode: int) -> str:
    if not path.exists():
        write_private(path, text, mode)
    return path.read_text()


def make_secrets(folder: Path, nats_address: str) -> None:
    # PostgreSQL, NATS and Grafana run as other users, so their files are open to whoever has the volume.
    kept(folder / "grafana/password", secrets.token_hex(16), 0o644)
    password = kept(folder / "postgres/password", secrets.token_hex(32), 0o644)
    kept(folder / "tapete/pgpass", f"*:*:*:tapete:{password}\n", 0o600)

    password = kept(folder / "nats/password", secrets.token_hex(32), 0o644)
    write_private(
        folder / "nats/nats.conf", f'authorization {{user: tapete, password: "{password}"}}\n', 0o644
    )
    for holder in (".", *SERVICES):
        write_private(folder / "tapete" / holder / "nats-url", f"nats://tapete:{password}@{nats_address}")

    # The keys of release 0.1.0 are not split here, so that the operator can still go back to it.
    if not (keys := folder / "tapete/keys.json").exists():
        create_keys(keys)
        split_keys(keys, after_s=0, who="compose", why="a key for each service")
    hand_out(keys, list(SERVICES))


if __name__ == "__main__":
    make_secrets(Path(sys.argv[1]), sys.argv[2])
