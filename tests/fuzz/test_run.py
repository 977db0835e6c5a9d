"""The fuzz run, briefly: Tapete passes it, and a server with flaws put in does not."""

import sys

from fuzz.run import Plan, run

FLAWED = """
import socket
from tapete_cli.main import main
from tapete_lobby.api.lobby import LobbyApi
from tapete_runtime.rpc.access import allow

kept = []
sign_in = LobbyApi.sign_in_guest
{flaw}
main()
"""
FAULT_AND_LEAKS = """
async def list_rooms(self, request, caller):
    raise KeyError("put in")

async def sign_in_guest(self, request, caller):
    kept.append((socket.socket(), socket.socket(), b"x" * 12 * 2**20))
    return await sign_in(self, request, caller)

list_rooms.roles, sign_in_guest.roles = LobbyApi.list_rooms.roles, None
LobbyApi.list_rooms, LobbyApi.sign_in_guest = list_rooms, sign_in_guest
LobbyApi.list_tickets.roles = frozenset()
"""
DEATH = """
import os
LobbyApi.list_rooms = allow(*LobbyApi.list_rooms.roles)(lambda *_: os._exit(1))
"""


async def problems_with(flaw, folder):
    program = (sys.executable, "-c", FLAWED.format(flaw=flaw))
    outcome = await run(Plan(seed=7, seconds=1, program=program, patience=1), folder, print)
    assert all(problem.startswith("Seed 7: ") for problem in outcome.problems)
    return "\n".join(outcome.problems)


async def test_a_short_run_meets_no_fault(tmp_path):
    figures, problems = await run(Plan(seed=1, seconds=15), tmp_path, print)
    assert not problems, "\n".join(problems)
    assert figures["rpcs_reached"] == figures["rpcs"] >= 68


async def test_a_fault_a_leak_and_a_closed_rpc_are_each_reported(tmp_path):
    said = await problems_with(FAULT_AND_LEAKS, tmp_path)
    assert "ListRooms gave SERVER_FAULT. It was request " in said
    assert "The log has a traceback: a call failed: KeyError" in said
    assert "memory_mb grew" in said
    assert "files grew" in said
    assert "ListTickets was never reached" in said


async def test_a_server_that_dies_is_reported_with_the_request(tmp_path):
    said = await problems_with(DEATH, tmp_path)
    assert "The server stopped answering." in said
    assert "ListRooms by" in said
