"""The point at which the upgrade is finished, and each period's format."""

from tapete_runtime.second_revision import extend_shared_tables

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    extend_shared_tables()
