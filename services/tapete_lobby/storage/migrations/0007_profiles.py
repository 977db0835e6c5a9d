"""Profiles."""

from alembic import op
from sqlalchemy import Column, Integer, Text

from tapete_runtime.first_revision import required

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.create_table(
        "profiles",
        Column("id", Text, primary_key=True),
        *required(Integer, "avatar"),
        *required(Text, "reset_name"),
    )
