"""How far logs are pruned. Entries stay append-only, but for those that an operator has had pruned."""

import sqlalchemy as sa
from alembic import op

from tapete_runtime.first_revision import required

revision = "0003"
down_revision = "0002"

_SQLITE = (
    "DROP TRIGGER entries_no_delete",
    """CREATE TRIGGER entries_no_delete BEFORE DELETE ON entries WHEN OLD.seq = 1 OR NOT EXISTS (
        SELECT 1 FROM matches m, pruning p WHERE m.id = OLD.table_id AND m.period BETWEEN 1 AND p.through
    ) BEGIN SELECT RAISE(ABORT, 'entries is append-only'); END""",
)
_POSTGRES = (
    "DROP TRIGGER append_only ON entries",
    """CREATE TRIGGER append_only BEFORE UPDATE OR TRUNCATE ON entries
    FOR EACH STATEMENT EXECUTE FUNCTION refuse_change()""",
    """CREATE FUNCTION refuse_unless_pruned() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
    BEGIN
        IF EXISTS (
            SELECT 1 FROM (SELECT table_id, min(seq) AS seq FROM deleted GROUP BY table_id) d
            WHERE d.seq = 1 OR coalesce((SELECT period FROM matches WHERE id = d.table_id), 0)
                NOT BETWEEN 1 AND (SELECT through FROM pruning)
        ) THEN
            RAISE EXCEPTION 'entries is append-only';
        END IF;
        RETURN NULL;
    END $$""",
    """CREATE TRIGGER only_pruned AFTER DELETE ON entries REFERENCING OLD TABLE AS deleted
    FOR EACH STATEMENT EXECUTE FUNCTION refuse_unless_pruned()""",
)


def upgrade() -> None:
    op.create_table("pruning", *required(sa.BigInteger, "through", "done"), *required(sa.Text, "last_table"))
    op.execute("INSERT INTO pruning (through, done, last_table) VALUES (0, 0, '')")
    for statement in _SQLITE if op.get_bind().dialect.name == "sqlite" else _POSTGRES:
        op.execute(statement)
