"""The checks that need no deployment, each shown a flaw."""

import itertools
import json
from datetime import UTC, datetime

import pytest
import standardwebhooks

from chaos.checks.recovery import Recovery
from chaos.checks.webhooks import WebhookCheck
from chaos.clients import resume_timer
from chaos.faults import schedule
from chaos.faults.host_injector import HostFaultInjector
from tapete.v1.records_pb2 import FeedEntry

FEED = [FeedEntry(position=position, match_ended={"table_id": "t"}) for position in (1, 2, 3)]


def post(check, position, *, table="t", message_id=None, secret=None):
    body = json.dumps({"data": {"position": str(position), "match_ended": {"table_id": table}}})
    message_id, now = message_id or f"msg_{position}", datetime.now(UTC)
    signature = standardwebhooks.Webhook(secret or check.secret).sign(message_id, now, body)
    headers = {"id": message_id, "timestamp": str(int(now.timestamp())), "signature": signature}
    check.take({f"webhook-{name}": value for name, value in headers.items()}, body.encode())


@pytest.mark.parametrize(
    ("positions", "may_skip", "problem"),
    [
        ([1, 2, 1, 2, 3], 0, None),
        ([2, 3], 1, None),
        ([2, 3], 0, "entry 2 straight after 0"),
        ([1, 3, 2], 0, "entry 3 straight after 1"),
        ([1, 3], 2, "entry 3 straight after 1"),
        ([1, 2], 0, "last 1 entries"),
        ([], 0, "last 3 entries"),
        ([1, 2, 3, 4], 0, "entry 4 that is not the feed's"),
    ],
)
def test_a_webhook_may_repeat_entries_but_not_skip_them(positions, may_skip, problem):
    check = WebhookCheck()
    check.may_skip = may_skip
    for position in positions:
        post(check, position)
    assert [problem in each for each in check.differences(FEED)] == [True] * bool(problem)


@pytest.mark.parametrize(
    ("flaw", "problem"),
    [
        ({"table": "other"}, "not the feed's"),
        ({"message_id": "new"}, "two ids"),
        ({"secret": WebhookCheck().secret}, "not valid"),
    ],
)
def test_a_repeated_entry_must_be_the_same_and_signed(flaw, problem):
    check = WebhookCheck()
    for position in (1, 2, 3):
        post(check, position)
    post(check, 3, **flaw)
    assert [problem in each for each in check.differences(FEED)] == [True]


def test_a_time_with_no_sample_meets_no_target():
    recovery = Recovery({"takeover": [1.5], "failover_killed": [1], "failover_vanished": [6]})
    figures = recovery.figures()
    assert (figures["vanish_p99_s"], figures["failovers"], figures["failover_p99_s"]) == (None, 2, 6)
    assert [each.split()[:2] for each in recovery.sentences()] == [
        ["met:", "takeover_p99_s"],
        ["MISSED:", "failover_p99_s"],
    ]


def test_a_hundred_faults_across_hosts_have_every_kind():
    rounds = schedule.rounds(1, ["lobby-0", "table-0", "table-1"], across_hosts=True)
    dealt = {fault.kind for fault in itertools.islice(itertools.chain.from_iterable(rounds), 100)}
    assert dealt == {name for name in dir(HostFaultInjector) if not name.startswith("_")} - {"inject"}


async def test_a_match_that_ends_during_a_fault_is_not_waited_for_but_one_that_stalls_is(monkeypatch):
    monkeypatch.setattr(resume_timer, "_LONGEST", 0.1)
    timer = resume_timer.ResumeTimer()
    timer.forget("ended")
    assert await timer.time(["ended", "stalled"]) == [0.1]
    assert timer.never_resumed == ["stalled"]
