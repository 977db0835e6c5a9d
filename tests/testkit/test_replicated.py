import nats
import psycopg
import pytest

from testkit.harness import eventually
from testkit.replicated import NatsCluster, PostgresPair
from testkit.servers import NEVER_CRASHED


def test_the_standby_has_every_commit_through_one_promotion_after_another():
    with PostgresPair(options=NEVER_CRASHED) as pair:
        pair.primary.query("CREATE TABLE rounds (number int)")
        for number in (1, 2):
            assert pair.primary.query("SELECT sync_state FROM pg_stat_replication") == [("sync",)]
            pair.primary.query(f"INSERT INTO rounds VALUES ({number})")
            pair.primary.stop()
            pair.promote()
            pair.primary.query(f"INSERT INTO rounds VALUES ({-number})")
            pair.rejoin()
            with pytest.raises(psycopg.errors.ReadOnlySqlTransaction):
                pair.standby.query("DELETE FROM rounds")
        assert pair.standby.query("SELECT number FROM rounds") == [(1,), (-1,), (2,), (-2,)]


async def test_the_nats_nodes_are_one_cluster():
    with NatsCluster() as cluster:
        async with await nats.connect(cluster.nodes[0].url) as connection:
            stream = await connection.jetstream(timeout=30).add_stream(name="kept", num_replicas=3)
        assert len(stream.cluster.replicas) == 2
        cluster.nodes[0].stop()
        assert not cluster.is_whole()
        cluster.nodes[0].start()
        await eventually(cluster.is_whole, 60)
