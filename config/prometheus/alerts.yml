# `critical` should wake someone, and `warning` can wait for the morning. docs/runbook.md has an entry for each.
# Every gateway and sweeper reports the same gauges of the fleet, so rules take their max and never their sum.
groups:
  - name: draftgate-fleet
    rules:
      - alert: DraftgateNoWorker
        expr: max by (namespace, role) (draftgate_workers) == 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: The role {{ $labels.role }} has no live worker.
          runbook: docs/runbook.md#draftgatenoworker

      - alert: DraftgateNotWatched
        expr: |
          (
            count by (namespace) (last_over_time(draftgate_redis_up[1d]))
            unless count by (namespace) (draftgate_workers)
            unless count by (namespace) (draftgate_redis_up == 0)
          )
          or absent_over_time(draftgate_redis_up[1d])
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: No gateway or sweeper is scraped, so most other alerts cannot fire.
          runbook: docs/runbook.md#draftgatenotwatched

      - alert: DraftgateRedisDown
        expr: count by (namespace) (draftgate_redis_up == 0)
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: Redis does not answer {{ $value }} of the fleet's processes.
          runbook: docs/runbook.md#draftgateredisdown

      - alert: DraftgateRedisMemory
        expr: |
          max by (namespace) (draftgate_redis_memory_bytes{kind="used"})
          / (max by (namespace) (draftgate_redis_memory_bytes{kind="max"}) > 0) > 0.8
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: Redis uses {{ $value | humanizePercentage }} of its memory, and takes no checks when it is full.
          runbook: docs/runbook.md#draftgateredismemory

      - alert: DraftgateRefusingRequests
        expr: sum by (namespace, status) (rate(draftgate_refusals_total{status=~"5.."}[2m])) > 0
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: The gateway keeps answering {{ $labels.status }}.
          runbook: docs/runbook.md#draftgaterefusingrequests

      # A third of the default DRAFTGATE_DEADLINE_MS.
      - alert: DraftgateBacklogOld
        expr: max by (namespace, queue) (draftgate_queue_oldest_job_seconds{state="waiting"}) > 20
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: Live jobs wait {{ $value | humanizeDuration }} in the queue {{ $labels.queue }}.
          runbook: docs/runbook.md#draftgatebacklogold

      - alert: DraftgateBulkBacklogOld
        expr: max by (namespace, queue) (draftgate_queue_oldest_job_seconds{state="bulk"}) > 1800
        for: 2m
        labels: { severity: warning }
        annotations:
          summary: Bulk jobs wait {{ $value | humanizeDuration }} in the queue {{ $labels.queue }}.
          runbook: docs/runbook.md#draftgatebulkbacklogold

      - alert: DraftgateChecksIncomplete
        expr: |
          sum by (namespace) (rate(draftgate_incomplete_checks_total[15m]))
          / sum by (namespace) (rate(draftgate_checks_total[15m])) > 0.05
          and sum by (namespace) (increase(draftgate_incomplete_checks_total[15m])) >= 5
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: A stage gave no result in {{ $value | humanizePercentage }} of checks.
          runbook: docs/runbook.md#draftgatechecksincomplete

      # One lost worker stalls many jobs at once, so it is the length of time that counts.
      - alert: DraftgateJobsStalling
        expr: sum by (namespace, queue) (rate(draftgate_job_stalls_total[10m])) > 0
        for: 20m
        labels: { severity: warning }
        annotations:
          summary: Jobs of the queue {{ $labels.queue }} keep losing their workers.
          runbook: docs/runbook.md#draftgatejobsstalling

      - alert: DraftgateContextFailing
        expr: |
          sum by (namespace, source) (rate(draftgate_context_loads_total{outcome="failed"}[10m]))
          / sum by (namespace, source) (rate(draftgate_context_loads_total[10m])) > 0.5
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "The context source {{ $labels.source }} fails for {{ $value | humanizePercentage }} of tickets."
          runbook: docs/runbook.md#draftgatecontextfailing

      - alert: DraftgateDeliveriesFailing
        expr: |
          sum by (namespace) (rate(draftgate_delivery_attempts_total{outcome="retried"}[15m]))
          / sum by (namespace) (rate(draftgate_delivery_attempts_total[15m])) > 0.5
        for: 20m
        labels: { severity: warning }
        annotations:
          summary: "{{ $value | humanizePercentage }} of the tries to deliver fail."
          runbook: docs/runbook.md#draftgatedeliveriesfailing

      - alert: DraftgateDeadDeliveries
        expr: max by (namespace) (draftgate_deliveries{state="dead"}) > 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "Deliveries that were given up: {{ $value }}."
          runbook: docs/runbook.md#draftgatedeaddeliveries

      - alert: DraftgateArchiveLag
        expr: max by (namespace) (draftgate_archive_lag_seconds) > 300
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: The history is {{ $value | humanizeDuration }} behind.
          runbook: docs/runbook.md#draftgatearchivelag

  - name: draftgate-model
    rules:
      - alert: DraftgateFallback
        expr: |
          fallback_usage > 0.1
          and on (namespace) sum by (namespace) (increase(draftgate_fallback_usage_total[15m])) >= 5
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: The primary model gave no answer in {{ $value | humanizePercentage }} of checks.
          runbook: docs/runbook.md#draftgatefallback

      # By stage, so that a busy stage does not hide another's errors.
      - alert: DraftgateValidationErrors
        expr: |
          sum by (namespace, stage) (rate(draftgate_validation_errors_total[15m]))
          / sum by (namespace, stage) (rate(draftgate_validations_total[15m])) > 0.1
          and sum by (namespace, stage) (increase(draftgate_validation_errors_total[15m])) >= 5
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "{{ $value | humanizePercentage }} of the outputs that {{ $labels.stage }} reads fail validation."
          runbook: docs/runbook.md#draftgatevalidationerrors

      # Set this to about twice your busiest hour.
      - alert: DraftgateSpend
        expr: token_cost > 10
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: Models cost ${{ $value | printf "%.2f" }} an hour.
          runbook: docs/runbook.md#draftgatespend

      - alert: DraftgateSpendUnknown
        expr: sum by (namespace, model) (rate(draftgate_model_replies_without_price_total[1h])) > 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: The price of {{ $labels.model }} is not known, so the spend alert and the daily cap miss it.
          runbook: docs/runbook.md#draftgatespendunknown

  - name: draftgate-quality
    rules:
      - alert: DraftgateReviewOverdue
        expr: max by (namespace, queue) (draftgate_review_overdue) > 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: "Overdue items in the review queue {{ $labels.queue }}: {{ $value }}."
          runbook: docs/runbook.md#draftgatereviewoverdue

      - alert: DraftgateAutoSendRevoked
        expr: max by (namespace, profile) (draftgate_auto_send_revoked) == 1
        labels: { severity: critical }
        annotations:
          summary: Audits found too many bad replies, and revoked auto-send for the profile {{ $labels.profile }}.
          runbook: docs/runbook.md#draftgateautosendrevoked

      - alert: DraftgateBadAutoSends
        expr: |
          max by (namespace, profile) (draftgate_quality{figure="audited_bad_rate"}) > 0.05
          and max by (namespace, profile) (draftgate_quality_cases{figure="audited_bad_rate"}) >= 40
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: "{{ $value | humanizePercentage }} of this week's audited replies in the profile {{ $labels.profile }} were bad."
          runbook: docs/runbook.md#draftgatebadautosends

      - alert: DraftgateCertificateExpiring
        expr: max by (namespace, profile) (draftgate_certificate_expiry_timestamp_seconds) - time() < 5 * 86400
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: The certificate of the profile {{ $labels.profile }} has less than five days left.
          runbook: docs/runbook.md#draftgatecertificateexpiring

      - alert: DraftgateLabelsWaiting
        expr: max by (namespace) (draftgate_blind_labels_waiting) > 100
        for: 1d
        labels: { severity: warning }
        annotations:
          summary: "{{ $value }} drafts wait for a blind label, and audits see nothing until they have one."
          runbook: docs/runbook.md#draftgatelabelswaiting
