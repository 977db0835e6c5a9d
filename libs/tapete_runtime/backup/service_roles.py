"""A PostgreSQL role for each service, which can use the rows of its own schema and nothing else."""

import secrets
from pathlib import Path

from psycopg import Connection, errors, sql

from tapete_runtime.auth.private_files import write_private
from tapete_runtime.config.errors import SetupError
from tapete_runtime.config.settings import SERVICES, Settings
from tapete_runtime.config.sources import text_of
from tapete_runtime.db.failover.url import parameters_of, url_of

_LONGEST_NAME = 63
_ROWS = sql.SQL("SELECT, INSERT, UPDATE, DELETE")
_GRANTS = sql.SQL("""
GRANT USAGE ON SCHEMA {schema} TO {role};
GRANT {rows} ON ALL TABLES IN SCHEMA {schema} TO {role};
GRANT USAGE ON ALL SEQUENCES IN SCHEMA {schema} TO {role};
ALTER DEFAULT PRIVILEGES IN SCHEMA {schema} GRANT {rows} ON TABLES TO {role};
ALTER DEFAULT PRIVILEGES IN SCHEMA {schema} GRANT USAGE ON SEQUENCES TO {role};
""")


def make_roles(
    connection: Connection, settings: Settings, folder: Path, *, new_passwords: bool
) -> list[Path]:
    """Gives the files that have each service's URL. A password that is in its file already is kept."""
    files = {service: folder / service / "database-url" for service in SERVICES}
    roles = {service: _role_of(connection, settings, service) for service in SERVICES}
    if any(len(role.encode()) > _LONGEST_NAME for role in roles.values()):
        raise SetupError(
            f"The role {roles['jackpot']} would have too long a name. Use a shorter database name."
        )
    existing = _existing(connection, settings)
    kept = {service: _password_in(files[service], role) for service, role in roles.items()}
    if not new_passwords and (unknown := [each for each in existing if not kept[each]]):
        raise SetupError(
            f"The role {roles[unknown[0]]} exists, and its URL is not in {files[unknown[0]]}. With --new-passwords"
            " each role gets another password, and its service cannot connect until it has the new file."
        )
    try:
        with connection.transaction():
            for service, role in roles.items():
                password = ("" if new_passwords else kept[service]) or secrets.token_hex(32)
                verb = sql.SQL("ALTER" if service in existing else "CREATE")
                hashed = connection.pgconn.encrypt_password(password.encode(), role.encode()).decode()
                change = sql.SQL("{} ROLE {} LOGIN PASSWORD {}").format(verb, sql.Identifier(role), hashed)
                connection.execute(change + sql.SQL(";") + _grants(settings, service, role))
                login = {"user": role, "password": password, "dbname": connection.info.dbname}
                write_private(files[service], url_of(parameters_of(settings.database_url) | login))
    except errors.InsufficientPrivilege as error:
        raise SetupError(
            f"Cannot make the roles: {error.diag.message_primary}. The user of database_url needs CREATEROLE."
        ) from None
    return list(files.values())


def grants_after_restore(connection: Connection, settings: Settings) -> list[sql.Composable]:
    """A dump is restored without its privileges, since the roles that they name may not exist here."""
    return [
        _grants(settings, service, _role_of(connection, settings, service))
        for service in _existing(connection, settings)
    ]


def _role_of(connection: Connection, settings: Settings, service: str) -> str:
    """Roles are shared by all of a server's databases, so the name tells two deployments apart."""
    return "_".join([*dict.fromkeys([connection.info.dbname, settings.namespace]), service])


def _existing(connection: Connection, settings: Settings) -> list[str]:
    known = {name for (name,) in connection.execute("SELECT rolname FROM pg_roles")}
    return [service for service in SERVICES if _role_of(connection, settings, service) in known]


def _grants(settings: Settings, service: str, role: str) -> sql.Composed:
    schema = sql.Identifier(f"{settings.namespace}_{service}")
    return _GRANTS.format(schema=schema, role=sql.Identifier(role), rows=_ROWS)


def _password_in(file: Path, role: str) -> str:
    """Empty if the file is missing, or holds no URL."""
    try:
        login = parameters_of(text_of(file).strip())
    except SetupError:
        return ""
    if login.get("user", role) != role:
        raise SetupError(
            f"{file} is for the role {login['user']}, and not {role}. Move it away, or name another folder."
        )
    return login.get("password", "")
