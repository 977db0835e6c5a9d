"""Reading the files that the `tls` settings name."""

import ssl
from pathlib import Path

from tapete_runtime.config.errors import SetupError
from tapete_runtime.config.settings import Tls


def socket_tls(tls: Tls) -> ssl.SSLContext:
    """For a `wss://` address, or NATS."""
    authority = read_pem("tls.authority", tls.authority).decode("ascii", "ignore") if tls.authority else None
    try:
        return ssl.create_default_context(cadata=authority)
    except ssl.SSLError:
        raise SetupError(f"The setting tls.authority is wrong: {tls.authority} has no certificate.") from None


def read_pem(setting: str, path: Path) -> bytes:
    try:
        pem = path.read_bytes()
    except OSError as error:
        raise SetupError(f"The setting {setting} is wrong: cannot read {path}: {error.strerror}.") from None
    if b"-----BEGIN " not in pem:
        raise SetupError(
            f"The setting {setting} is wrong: {path} is not a PEM file. It must be plain text with a "
            "line that begins -----BEGIN, and not DER, or the UTF-16 that PowerShell's > writes."
        )
    return pem
