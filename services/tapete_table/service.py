"""Wiring the table service."""

from pathlib import Path

from tapete.v1 import public_log_pb2, table_pb2
from tapete_rules.catalogue import PLUG_INS
from tapete_runtime.export.exporter import Exporter
from tapete_runtime.service import Service, ServiceRuntime
from tapete_table.after_restore import AFTER_RESTORE
from tapete_table.api.public_log import PublicLogApi
from tapete_table.api.table import TableApi
from tapete_table.cluster.balancer import LEAST_REST_SECONDS, RENEW_SECONDS, ShardBalancer
from tapete_table.cluster.forwarding import Forwarding
from tapete_table.retention.pruner import Pruner
from tapete_table.storage.log_store import LATEST_TIMES, LogStore
from tapete_table.streams.names import DisplayNames
from tapete_table.streams.people import LOOK_SECONDS, NAMES_SECONDS, People
from tapete_table.transparency.export import LoggedTablesPart
from tapete_table.transparency.origins import begin_tree_after_restore
from tapete_table.transparency.publisher import Publisher
from tapete_table.transparency.sequencer import SEGMENT_SECONDS, Sequencer

_HEARTBEAT_SECONDS = 2.5
_CLOCK_SECONDS = 0.25


async def start(runtime: ServiceRuntime) -> None:
    list(
        PLUG_INS
    )  # a replica that only forwards a plug-in's match needs its messages too, to write them as JSON
    store = LogStore(runtime.db)
    sequencer = Sequencer(runtime, store)
    exporter = Exporter(runtime, LoggedTablesPart(runtime.db, store, sequencer), sequencer.catch_up)
    balancer = ShardBalancer(runtime, store, sequencer.queued)
    forwarding = Forwarding(runtime, balancer)
    people = People(DisplayNames(runtime.service_client))
    pruner = Pruner(runtime)
    await balancer.start()
    runtime.serve(
        table_pb2.DESCRIPTOR.services_by_name["TableService"],
        TableApi(runtime, store, balancer.registry, forwarding, people, pruner, exporter),
    )
    runtime.every(RENEW_SECONDS, balancer.renew)
    runtime.every(LEAST_REST_SECONDS, balancer.keep_balance)
    runtime.every(RENEW_SECONDS, balancer.step_down_if_lapsed)
    runtime.every(_CLOCK_SECONDS, balancer.registry.follow_the_clock)
    runtime.every(_HEARTBEAT_SECONDS, balancer.registry.send_heartbeats)
    runtime.every(_HEARTBEAT_SECONDS, forwarding.links.measure)
    runtime.every(LOOK_SECONDS, people.tell_changes)
    runtime.every(NAMES_SECONDS, people.renew_names)
    runtime.when(pruner.ordered, pruner.delete_pruned_entries)
    runtime.before_stop += [balancer.resign, forwarding.stop]
    if runtime.is_after_restore:
        await begin_tree_after_restore(runtime)
    else:
        _start_public_log(runtime, store, sequencer)


def _start_public_log(runtime: ServiceRuntime, store: LogStore, sequencer: Sequencer) -> None:
    publisher = Publisher(runtime)
    runtime.serve(
        public_log_pb2.DESCRIPTOR.services_by_name["PublicLogService"], PublicLogApi(store, publisher)
    )
    runtime.files["/log/"] = publisher.file
    runtime.when(sequencer.queued, sequencer.log_matches)
    runtime.every(SEGMENT_SECONDS, sequencer.log_records)
    for listed in runtime.settings.public_log.witnesses:
        from tapete_table.transparency.witnesses import WitnessClient  # its HTTP client is slow to load

        witness = WitnessClient(runtime, listed, sequencer, publisher)
        runtime.when(witness.alarm, witness.ask_witness)


SERVICE = Service(
    "table", Path(__file__).parent / "storage" / "migrations", start, AFTER_RESTORE, latest_times=LATEST_TIMES
)
