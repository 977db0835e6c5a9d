# Each alert has its paragraph in docs/runbook.md. A gauge that is read from a store is the same on every replica,
# so it is taken with max.
groups:
  - name: tapete
    rules:
      - alert: TapeteServiceDown
        expr: |
          absent(tapete_database_up{service="lobby"})
          or absent(tapete_database_up{service="table"})
          or absent(tapete_database_up{service="wallet"})
          or absent(tapete_database_up{service="jackpot"})
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: No replica of {{ $labels.service }} answers.

      - alert: TapeteDatabaseDown
        expr: min by (service) (tapete_database_up) == 0
        for: 30s
        labels: {severity: critical}
        annotations:
          summary: A replica of {{ $labels.service }} cannot write to the database.

      - alert: TapeteJobFailing
        expr: min by (service, name) (tapete_job_up) == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: The job {{ $labels.name }} of {{ $labels.service }} is stuck or keeps failing.

      - alert: TapeteLogLinesLost
        expr: sum(increase(tapete_log_lines_lost_total[5m])) > 0
        labels: {severity: warning}
        annotations:
          summary: A replica cannot write its log.

      - alert: TapeteLedgerUnbalanced
        expr: max(abs(tapete_ledger_sum_coins)) > 0
        labels: {severity: critical}
        annotations:
          summary: The balances do not add up to zero.

      - alert: TapeteShardsUnowned
        expr: sum(tapete_table_owned_shards) < 64
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: Some tables have no replica to host them.

      - alert: TapeteCallsFailing
        expr: |
          sum by (component) (rate(tapete_calls_total{code=~"INTERNAL|UNAVAILABLE|DATA_LOSS"}[5m]))
          / sum by (component) (rate(tapete_calls_total[5m])) > 0.05
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: More than 5% of the calls to {{ $labels.component }} fail.

      - alert: TapeteMatchesUnpaid
        expr: max(tapete_unsettled_oldest_seconds) > 120
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: A match that ended minutes ago has not been paid.

      - alert: TapeteTournamentsUnpaid
        expr: max(tapete_tournament_step_oldest_seconds) > 120
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: A tournament's steps are not reaching the ledger, so its prizes and refunds wait.

      - alert: TapeteEventsLate
        expr: max by (service, consumer) (tapete_outbox_oldest_seconds) > 60
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: Events from {{ $labels.service }} are not reaching {{ $labels.consumer }}.

      - alert: TapeteEventsParked
        expr: max by (service) (tapete_outbox_parked_events) > 0
        labels: {severity: warning}
        annotations:
          summary: Events from {{ $labels.service }} failed too often, and are no longer sent.

      - alert: TapeteMatchSetAside
        expr: sum(tapete_table_set_aside_tables) > 0
        labels: {severity: warning}
        annotations:
          summary: A match cannot go on, and waits to be voided.

      - alert: TapeteHoldTooOld
        expr: max(tapete_oldest_hold_seconds) > 6 * 3600
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: A stake has been held for more than six hours.

      - alert: TapeteMovesSlow
        expr: histogram_quantile(0.99, sum by (le) (rate(tapete_table_commit_seconds_bucket[5m]))) > 0.25
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: The slowest 1% of commits keep a move waiting for over 250 ms.

      - alert: TapeteTablesRefused
        expr: sum(rate(tapete_table_refused_openings_total[2m])) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: New matches are being refused for want of room.

      - alert: TapeteReplicasUnlinked
        expr: min(tapete_table_links{component="table"}) < count(tapete_table_links{component="table"}) - 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: A table replica cannot reach another's web port.

      - alert: TapeteWebhookFailing
        expr: max by (webhook) (tapete_webhook_failures) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: The webhook {{ $labels.webhook }} is not taking the feed.

      - alert: TapetePublicLogBehind
        expr: time() - max by (source) (tapete_table_log_caught_up_time_seconds) > 300
        labels: {severity: warning}
        annotations:
          summary: The public log has not caught up with the {{ $labels.source }} for five minutes.

      - alert: TapeteWitnessFailing
        expr: max by (witness) (tapete_table_witness_failing) == 1
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: The witness {{ $labels.witness }} has cosigned nothing for half an hour.

      - alert: TapeteLogForked
        expr: max by (witness) (tapete_table_witness_disagrees) == 1
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: The witness {{ $labels.witness }} has seen a checkpoint that the public log does not extend.

      - alert: TapeteQueuesSlow
        expr: |
          histogram_quantile(0.5, sum by (game, le) (rate(tapete_queue_wait_seconds_bucket[15m]))) > 60
        for: 15m
        labels: {severity: info}
        annotations:
          summary: Most players of {{ $labels.game }} wait more than a minute for a table.
