"""Private tables that wait."""

from alembic import op
from sqlalchemy import BigInteger, Boolean, Column, Integer, Text

from tapete_runtime.first_revision import required

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.create_table(
        "invitations",
        Column("id", Text, primary_key=True),
        *required(Text, "host", "game", "options", "table_id"),
        *required(Integer, "seats", "bot_seats"),
        *required(Boolean, "waits_for_start", "started_short", "closed"),
        *required(BigInteger, "stake", "due_at", "version", "changed_at"),
    )
    op.create_table(
        "places",
        Column("id", Text, primary_key=True),
        *required(Text, "invitation", "player", "partner"),
        *required(Integer, "standing", "fewest_seats"),
        *required(BigInteger, "came_at"),
        Column("seat", Integer),
    )
    for table, columns in (("invitations", ("due_at", "changed_at")), ("places", ("invitation", "player"))):
        for column in columns:
            op.create_index(f"ix_{table}_{column}", table, [column])
