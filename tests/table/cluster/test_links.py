"""The link that carries one replica's forwarded seats to another."""

from contextlib import asynccontextmanager

import pytest
import trustme
from grpc import StatusCode
from prometheus_client import REGISTRY

from tapete.v1 import table_pb2 as pb
from tapete_client.connection import read
from tapete_rpc.errors import TapeteError
from tapete_rpc.shards import shard_of
from tapete_runtime.auth.tokens import Role
from tapete_table.api.table import TableApi
from testkit.harness import TRANSPORTS, eventually, refusal
from tests.table.cluster.test_replicas import spread
from tests.table.opened_tables import make_moves, plan, players_of, registry_of, sit_down, table_service


@asynccontextmanager
async def two_replicas(store, **settings):
    async with (
        table_service(store, **settings) as first,
        table_service(store | {"keys": first.settings.keys_file}, **settings) as second,
    ):
        await spread(first, second, counts=[32, 32])
        yield first, second


def link_from(system, owner):
    api = system.server.runtimes["table"].apis[0][1]
    return api._forwarding.links.to(owner.address)


def plan_at(owner):
    while not registry_of(owner).serves(shard_of((planned := plan()).table_id)):
        pass
    return planned


def forwarded(way):
    return REGISTRY.get_sample_value("tapete_table_forwarded_streams_total", {"way": way}) or 0


@pytest.mark.parametrize("transport", TRANSPORTS)
async def test_every_forwarded_seat_shares_one_link_and_play_goes_on_when_it_breaks(
    postgres_store, transport
):
    async with two_replicas(postgres_store, transport=transport) as (owner, other):
        link = await eventually(lambda: link_from(other, owner))
        before = forwarded("link"), forwarded("alone")
        matches = [await sit_down(other, plan_at(owner)) for _ in range(2)]
        assert (forwarded("link"), forwarded("alone")) == (before[0] + 8, before[1])
        for tables in matches:
            await make_moves(tables, 2)

        link._socket.transport.abort()
        await eventually(lambda: link_from(other, owner) not in (link, None))
        for tables in matches:
            await make_moves(tables, 2)
            assert sorted(seq for table in tables for seq in table.confirmed) == [7, 8, 9, 10]


async def test_one_players_debt_or_oversized_request_holds_up_nobody_else_on_the_link(postgres_store):
    async with two_replicas(postgres_store) as (owner, other):
        link = await eventually(lambda: link_from(other, owner))
        planned, tables = plan_at(owner), await sit_down(other, plan_at(owner))
        debtor, *_ = await sit_down(other, planned)
        owner.server.dispatcher.budgets.players[planned.seats[0].player_id].charge(1000)
        await debtor._write(debtor._call, pb.PlayRequest(action=pb.Action(move="play 1o")))

        player = players_of(other, planned)[1]
        call = player.table.Play(metadata=player.metadata)
        await call.write(pb.PlayRequest(attach=pb.Attach(table_id=planned.table_id)))
        await read(call)
        await call.write(pb.PlayRequest(action=pb.Action(move="x" * 500_000)))
        assert await refusal(read(call)) == ("RESOURCE_EXHAUSTED", "RESOURCE_EXHAUSTED")

        await make_moves(tables, 3)
        assert link_from(other, owner) is link


async def test_seats_are_forwarded_one_by_one_to_a_replica_that_has_no_link(postgres_store, monkeypatch):
    async def as_in_the_first_release(self, request, caller):
        raise TapeteError(StatusCode.UNIMPLEMENTED, "UNIMPLEMENTED", "Method not found!")

    as_in_the_first_release.roles = {Role.SERVICE}
    monkeypatch.setattr(TableApi, "find_link", as_in_the_first_release)
    async with two_replicas(postgres_store) as (owner, other):
        before = forwarded("alone")
        tables = await sit_down(other, plan_at(owner))
        await make_moves(tables, 2)
        assert forwarded("alone") == before + 4


async def test_the_link_speaks_tls(postgres_store, tmp_path):
    authority = trustme.CA()
    issued = authority.issue_cert("tapete.example")
    tls = {name: tmp_path / f"{name}.pem" for name in ("certificate", "key", "authority")}
    for name, pem in zip(
        tls, (issued.cert_chain_pems[0], issued.private_key_pem, authority.cert_pem), strict=True
    ):
        pem.write_to_path(tls[name])
    async with two_replicas(postgres_store, tls={**tls, "server_name": "tapete.example"}) as (owner, other):
        link = await eventually(lambda: link_from(other, owner))
        assert link._socket.transport.get_extra_info("peercert")["subjectAltName"] == (
            ("DNS", "tapete.example"),
        )
