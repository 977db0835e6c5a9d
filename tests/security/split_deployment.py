"""The four services apart, each with only its own key file and PostgreSQL role, though all in this process."""

from contextlib import AsyncExitStack, asynccontextmanager

import psycopg

from tapete_cli.wiring import service
from tapete_client import Addresses
from tapete_runtime.auth.key_file import create_keys, service_file, split_keys
from tapete_runtime.auth.keys import Keys
from tapete_runtime.auth.tokens import Tokens
from tapete_runtime.backup.postgres_stores import PostgresStores
from tapete_runtime.backup.service_roles import make_roles
from tapete_runtime.config.settings import SERVICES, Settings
from tapete_runtime.db.failover.url import parameters_of, url_of
from tapete_runtime.serving import running
from tapete_runtime.store_set import prepare_stores
from testkit.harness import Clients
from testkit.servers import free_port


async def prepared(folder, server_urls, namespace):
    """Gives the operator's settings. Their database user has only the rights that docs/security.md asks for."""
    superusers_url, nats_url = server_urls
    with psycopg.connect(superusers_url) as connection:
        connection.execute(f"CREATE ROLE {namespace} LOGIN CREATEROLE PASSWORD 'p@ss/word'")
        connection.execute(f"GRANT CREATE ON DATABASE {connection.info.dbname} TO {namespace}")
    database_url = url_of(parameters_of(superusers_url) | {"user": namespace, "password": "p@ss/word"})
    stores = {"database_url": database_url, "nats_url": nats_url, "namespace": namespace}
    addresses = {f"{name}_address": f"127.0.0.1:{free_port()}" for name in SERVICES}
    limits = {"address_work_percent": 100_000}
    settings = Settings(keys=folder / "keys.json", data=folder / "data", limits=limits, **stores, **addresses)
    create_keys(settings.keys)
    split_keys(settings.keys, after_s=0)
    await prepare_stores(settings, list(map(service, SERVICES)), may_migrate=True)
    with PostgresStores(settings).connected() as connection:
        make_roles(connection, settings, folder, new_passwords=False)
    return settings


def settings_of(name, operators):
    keys = service_file(operators.keys, name)
    own = {"keys": keys, "database_url": keys.with_name("database-url").read_text()}
    ports = {"port": int(operators.address_of(name).rpartition(":")[2]), "metrics_port": 0}
    return operators.model_copy(update={**own, **ports, "web": operators.web.model_copy(update={"port": 0})})


@asynccontextmanager
async def serving_apart(settings):
    async with AsyncExitStack() as stack:
        servers = {
            name: await stack.enter_async_context(
                running(settings_of(name, settings), [service(name)], embedded=False)
            )
            for name in SERVICES
        }
        addresses = Addresses(**{name: settings.address_of(name) for name in SERVICES})
        system = Clients(addresses, Tokens(Keys(settings.keys)), stack)
        system.settings, system.servers = settings, servers
        yield system
