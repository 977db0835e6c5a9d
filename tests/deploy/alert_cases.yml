# For `promtool test rules`. Values are a minute apart.
rule_files: [../../deploy/helm/tapete/monitoring/alerts.yml]
evaluation_interval: 1m
tests:
  - interval: 1m # one table replica going is no outage, but the only wallet going is
    input_series:
      - {series: 'tapete_database_up{service="lobby", instance="a"}', values: 1x20}
      - {series: 'tapete_database_up{service="jackpot", instance="a"}', values: 1x20}
      - {series: 'tapete_database_up{service="table", instance="a"}', values: 1x20}
      - {series: 'tapete_database_up{service="table", instance="b"}', values: 1 stale}
      - {series: 'tapete_database_up{service="wallet", instance="a"}', values: 1x9 stale}
    alert_rule_test:
      - {alertname: TapeteServiceDown, eval_time: 9m}
      - alertname: TapeteServiceDown
        eval_time: 12m
        exp_alerts:
          - exp_labels: {severity: critical, service: wallet}
            exp_annotations: {summary: "No replica of wallet answers."}

  - interval: 1m # one replica is enough
    input_series:
      - {series: 'tapete_database_up{service="table", instance="a"}', values: 1x20}
      - {series: 'tapete_database_up{service="table", instance="b"}', values: 1x9 0x10}
    alert_rule_test:
      - {alertname: TapeteDatabaseDown, eval_time: 9m}
      - alertname: TapeteDatabaseDown
        eval_time: 11m
        exp_alerts:
          - exp_labels: {severity: critical, service: table}
            exp_annotations: {summary: "A replica of table cannot write to the database."}

  - interval: 1m
    input_series:
      - {series: 'tapete_job_up{service="wallet", name="relay", instance="a"}', values: 1x20}
      - {series: 'tapete_job_up{service="wallet", name="relay", instance="b"}', values: 1x9 0x10}
      - {series: 'tapete_log_lines_lost_total{instance="a"}', values: 3x9 4+1x10}
    alert_rule_test:
      - {alertname: TapeteJobFailing, eval_time: 9m}
      - alertname: TapeteJobFailing
        eval_time: 12m
        exp_alerts:
          - exp_labels: {severity: critical, service: wallet, name: relay}
            exp_annotations: {summary: "The job relay of wallet is stuck or keeps failing."}
      - {alertname: TapeteLogLinesLost, eval_time: 9m}
      - alertname: TapeteLogLinesLost
        eval_time: 11m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: "A replica cannot write its log."}

  - interval: 1m # a coin too few, which the other replica has yet to count
    input_series:
      - {series: 'tapete_ledger_sum_coins{instance="a"}', values: 0x20}
      - {series: 'tapete_ledger_sum_coins{instance="b"}', values: 0x9 -1x10}
    alert_rule_test:
      - {alertname: TapeteLedgerUnbalanced, eval_time: 9m}
      - alertname: TapeteLedgerUnbalanced
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations: {summary: "The balances do not add up to zero."}

  - interval: 1m # a handover passes, and a lasting gap does not
    input_series:
      - {series: 'tapete_table_owned_shards{instance="a"}', values: 32x20}
      - {series: 'tapete_table_owned_shards{instance="b"}', values: 32x8 0 32 0x10}
    alert_rule_test:
      - {alertname: TapeteShardsUnowned, eval_time: 9m}
      - alertname: TapeteShardsUnowned
        eval_time: 12m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations: {summary: "Some tables have no replica to host them."}

  - interval: 1m # players' own mistakes do not count
    input_series:
      - {series: 'tapete_calls_total{component="lobby", code="OK"}', values: 0+100x60}
      - {series: 'tapete_calls_total{component="lobby", code="NOT_FOUND"}', values: 0+50x60}
      - {series: 'tapete_calls_total{component="lobby", code="INTERNAL"}', values: 0x20 0+20x40}
    alert_rule_test:
      - {alertname: TapeteCallsFailing, eval_time: 20m}
      - alertname: TapeteCallsFailing
        eval_time: 40m
        exp_alerts:
          - exp_labels: {severity: critical, component: lobby}
            exp_annotations: {summary: "More than 5% of the calls to lobby fail."}

  - interval: 1m
    input_series:
      - {series: 'tapete_unsettled_oldest_seconds', values: 1x9 60+60x10}
    alert_rule_test:
      - {alertname: TapeteMatchesUnpaid, eval_time: 10m}
      - alertname: TapeteMatchesUnpaid
        eval_time: 13m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations: {summary: "A match that ended minutes ago has not been paid."}

  - interval: 1m
    input_series:
      - {series: 'tapete_tournament_step_oldest_seconds', values: 1x9 60+60x10}
    alert_rule_test:
      - {alertname: TapeteTournamentsUnpaid, eval_time: 10m}
      - alertname: TapeteTournamentsUnpaid
        eval_time: 13m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: "A tournament's steps are not reaching the ledger, so its prizes and refunds wait."

  - interval: 1m
    input_series:
      - {series: 'tapete_outbox_oldest_seconds{service="table", consumer="wallet"}', values: 2x9 60+60x10}
    alert_rule_test:
      - {alertname: TapeteEventsLate, eval_time: 10m}
      - alertname: TapeteEventsLate
        eval_time: 12m
        exp_alerts:
          - exp_labels: {severity: warning, service: table, consumer: wallet}
            exp_annotations: {summary: "Events from table are not reaching wallet."}

  - interval: 1m
    input_series:
      - {series: 'tapete_outbox_parked_events{service="wallet"}', values: 0x9 1x10}
    alert_rule_test:
      - {alertname: TapeteEventsParked, eval_time: 9m}
      - alertname: TapeteEventsParked
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: warning, service: wallet}
            exp_annotations: {summary: "Events from wallet failed too often, and are no longer sent."}

  - interval: 1m
    input_series:
      - {series: 'tapete_table_set_aside_tables', values: 0x9 1x10}
    alert_rule_test:
      - {alertname: TapeteMatchSetAside, eval_time: 9m}
      - alertname: TapeteMatchSetAside
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: "A match cannot go on, and waits to be voided."}

  - interval: 1m # a long sitting is no fault
    input_series:
      - {series: 'tapete_oldest_hold_seconds', values: 21000+60x30}
    alert_rule_test:
      - {alertname: TapeteHoldTooOld, eval_time: 10m}
      - alertname: TapeteHoldTooOld
        eval_time: 17m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: "A stake has been held for more than six hours."}

  - interval: 1m
    input_series:
      - {series: 'tapete_table_commit_seconds_bucket{le="0.25"}', values: 0+100x20 2000x60}
      - {series: 'tapete_table_commit_seconds_bucket{le="1.0"}', values: 0+100x80}
      - {series: 'tapete_table_commit_seconds_bucket{le="+Inf"}', values: 0+100x80}
    alert_rule_test:
      - {alertname: TapeteMovesSlow, eval_time: 20m}
      - alertname: TapeteMovesSlow
        eval_time: 40m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: "The slowest 1% of commits keep a move waiting for over 250 ms."}

  - interval: 1m # one burst passes
    input_series:
      - {series: 'tapete_table_refused_openings_total', values: 0x4 9x15 9+5x20}
    alert_rule_test:
      - {alertname: TapeteTablesRefused, eval_time: 11m}
      - alertname: TapeteTablesRefused
        eval_time: 30m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: "New matches are being refused for want of room."}

  - interval: 1m
    input_series:
      - {series: 'tapete_queue_wait_seconds_bucket{game="mus", le="60.0"}', values: 0+100x20 2000x60}
      - {series: 'tapete_queue_wait_seconds_bucket{game="mus", le="120.0"}', values: 0+100x80}
      - {series: 'tapete_queue_wait_seconds_bucket{game="mus", le="+Inf"}', values: 0+100x80}
    alert_rule_test:
      - {alertname: TapeteQueuesSlow, eval_time: 20m}
      - alertname: TapeteQueuesSlow
        eval_time: 50m
        exp_alerts:
          - exp_labels: {severity: info, game: mus}
            exp_annotations: {summary: "Most players of mus wait more than a minute for a table."}

  - interval: 1m
    input_series:
      - {series: 'tapete_webhook_failures{webhook="shop"}', values: 3x5 0x10 1+1x30}
    alert_rule_test:
      - {alertname: TapeteWebhookFailing, eval_time: 20m}
      - alertname: TapeteWebhookFailing
        eval_time: 40m
        exp_alerts:
          - exp_labels: {severity: warning, webhook: shop}
            exp_annotations: {summary: "The webhook shop is not taking the feed."}

  - interval: 1m # a restart passes
    input_series:
      - {series: 'tapete_table_links{component="table", instance="a"}', values: 1x4 0 1x14 0x20}
      - {series: 'tapete_table_links{component="table", instance="b"}', values: 1x40}
    alert_rule_test:
      - {alertname: TapeteReplicasUnlinked, eval_time: 16m}
      - alertname: TapeteReplicasUnlinked
        eval_time: 35m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: "A table replica cannot reach another's web port."}

  - interval: 1m # one replica that keeps up is enough
    input_series:
      - {series: 'tapete_table_log_caught_up_time_seconds{source="ledger", instance="a"}', values: 0+60x10 600x20}
      - {series: 'tapete_table_log_caught_up_time_seconds{source="ledger", instance="b"}', values: 0x30}
    alert_rule_test:
      - {alertname: TapetePublicLogBehind, eval_time: 14m}
      - alertname: TapetePublicLogBehind
        eval_time: 17m
        exp_alerts:
          - exp_labels: {severity: warning, source: ledger}
            exp_annotations: {summary: "The public log has not caught up with the ledger for five minutes."}

  - interval: 1m
    input_series:
      - {series: 'tapete_table_witness_failing{witness="w"}', values: 1x10 0 1x40}
      - {series: 'tapete_table_witness_disagrees{witness="w"}', values: 0x40 1x10}
    alert_rule_test:
      - {alertname: TapeteWitnessFailing, eval_time: 35m}
      - {alertname: TapeteLogForked, eval_time: 35m}
      - alertname: TapeteWitnessFailing
        eval_time: 45m
        exp_alerts:
          - exp_labels: {severity: warning, witness: w}
            exp_annotations: {summary: "The witness w has cosigned nothing for half an hour."}
      - alertname: TapeteLogForked
        eval_time: 45m
        exp_alerts:
          - exp_labels: {severity: critical, witness: w}
            exp_annotations: {summary: "The witness w has seen a checkpoint that the public log does not extend."}
