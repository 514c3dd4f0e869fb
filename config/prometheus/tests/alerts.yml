# promtool test rules config/prometheus/tests/*.yml
rule_files: [../recording-rules.yml, ../alerts.yml]
evaluation_interval: 1m

tests:
  - name: a role with no worker fires once, whatever another fleet has
    interval: 1m
    input_series:
      - { series: 'draftgate_workers{namespace="prod", instance="a", role="scorer"}', values: 0x5 }
      - { series: 'draftgate_workers{namespace="prod", instance="b", role="scorer"}', values: 0x5 }
      - { series: 'draftgate_workers{namespace="staging", role="scorer"}', values: 2x5 }
    alert_rule_test:
      - alertname: DraftgateNoWorker
        eval_time: 2m
        exp_alerts:
          - exp_labels: { severity: critical, namespace: prod, role: scorer }
            exp_annotations:
              summary: "The role scorer has no live worker."
              runbook: docs/runbook.md#draftgatenoworker

  - name: a quick restart is quiet
    interval: 1m
    input_series:
      - { series: 'draftgate_workers{namespace="prod", role="scorer"}', values: 1 1 0 1 }
    alert_rule_test:
      - { alertname: DraftgateNoWorker, eval_time: 2m, exp_alerts: [] }

  - name: a fleet that vanishes fires, while another is still scraped
    interval: 1m
    input_series:
      - { series: 'draftgate_redis_up{namespace="prod"}', values: 1 1 stale }
      - { series: 'draftgate_workers{namespace="prod", role="rules"}', values: 1 1 stale }
      - { series: 'draftgate_redis_up{namespace="staging"}', values: 1x15 }
      - { series: 'draftgate_workers{namespace="staging", role="rules"}', values: 1x15 }
    alert_rule_test:
      - alertname: DraftgateNotWatched
        eval_time: 15m
        exp_alerts:
          - exp_labels: { severity: critical, namespace: prod }
            exp_annotations:
              summary: "No gateway or sweeper is scraped, so most other alerts cannot fire."
              runbook: docs/runbook.md#draftgatenotwatched

  - name: a fleet that was never scraped fires
    interval: 1m
    input_series: []
    alert_rule_test:
      - alertname: DraftgateNotWatched
        eval_time: 5m
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations:
              summary: "No gateway or sweeper is scraped, so most other alerts cannot fire."
              runbook: docs/runbook.md#draftgatenotwatched

  - name: gauges that are missing because Redis is down are left to that alert
    interval: 1m
    input_series:
      - { series: 'draftgate_redis_up{namespace="prod"}', values: 0x5 }
    alert_rule_test:
      - { alertname: DraftgateNotWatched, eval_time: 5m, exp_alerts: [] }

  - name: processes that cannot reach Redis fire
    interval: 1m
    input_series:
      - { series: 'draftgate_redis_up{namespace="prod", instance="a"}', values: 0x5 }
      - { series: 'draftgate_redis_up{namespace="prod", instance="b"}', values: 0x5 }
      - { series: 'draftgate_redis_up{namespace="prod", instance="c"}', values: 1x5 }
    alert_rule_test:
      - alertname: DraftgateRedisDown
        eval_time: 2m
        exp_alerts:
          - exp_labels: { severity: critical, namespace: prod }
            exp_annotations:
              summary: "Redis does not answer 2 of the fleet's processes."
              runbook: docs/runbook.md#draftgateredisdown

  - name: a short failover is quiet
    interval: 1m
    input_series:
      - { series: 'draftgate_redis_up{namespace="prod", instance="a"}', values: 1 1 0 1 }
      - { series: 'draftgate_redis_up{namespace="prod", instance="b"}', values: 1 1 0 1 }
    alert_rule_test:
      - { alertname: DraftgateRedisDown, eval_time: 2m, exp_alerts: [] }

  - name: a nearly full Redis fires
    interval: 1m
    input_series:
      - { series: 'draftgate_redis_memory_bytes{namespace="prod", instance="a", kind="used"}', values: 90x10 }
      - { series: 'draftgate_redis_memory_bytes{namespace="prod", instance="b", kind="used"}', values: 90x10 }
      - { series: 'draftgate_redis_memory_bytes{namespace="prod", kind="max"}', values: 100x10 }
    alert_rule_test:
      - alertname: DraftgateRedisMemory
        eval_time: 6m
        exp_alerts:
          - exp_labels: { severity: critical, namespace: prod }
            exp_annotations:
              summary: "Redis uses 90% of its memory, and takes no checks when it is full."
              runbook: docs/runbook.md#draftgateredismemory

  - name: a half-full Redis that two replicas report, and one with no limit, are quiet
    interval: 1m
    input_series:
      - { series: 'draftgate_redis_memory_bytes{namespace="prod", instance="a", kind="used"}', values: 50x10 }
      - { series: 'draftgate_redis_memory_bytes{namespace="prod", instance="b", kind="used"}', values: 50x10 }
      - { series: 'draftgate_redis_memory_bytes{namespace="prod", kind="max"}', values: 100x10 }
      - { series: 'draftgate_redis_memory_bytes{namespace="staging", kind="used"}', values: 50x10 }
      - { series: 'draftgate_redis_memory_bytes{namespace="staging", kind="max"}', values: 0x10 }
    alert_rule_test:
      - { alertname: DraftgateRedisMemory, eval_time: 6m, exp_alerts: [] }

  - name: steady 503s fire
    interval: 1m
    input_series:
      - { series: 'draftgate_refusals_total{namespace="prod", status="503"}', values: 0+5x10 }
    alert_rule_test:
      - alertname: DraftgateRefusingRequests
        eval_time: 8m
        exp_alerts:
          - exp_labels: { severity: critical, namespace: prod, status: "503" }
            exp_annotations:
              summary: "The gateway keeps answering 503."
              runbook: docs/runbook.md#draftgaterefusingrequests

  - name: callers' mistakes and one burst of 503s are quiet
    interval: 1m
    input_series:
      - { series: 'draftgate_refusals_total{namespace="prod", status="400"}', values: 0+50x10 }
      - { series: 'draftgate_refusals_total{namespace="prod", status="503"}', values: 0 0 500x8 }
    alert_rule_test:
      - { alertname: DraftgateRefusingRequests, eval_time: 8m, exp_alerts: [] }

  - name: live jobs that wait fire
    interval: 1m
    input_series:
      - {
          series: 'draftgate_queue_oldest_job_seconds{namespace="prod", instance="a", queue="scorer", state="waiting"}',
          values: 45x5,
        }
      - {
          series: 'draftgate_queue_oldest_job_seconds{namespace="prod", instance="b", queue="scorer", state="waiting"}',
          values: 45x5,
        }
    alert_rule_test:
      - alertname: DraftgateBacklogOld
        eval_time: 3m
        exp_alerts:
          - exp_labels: { severity: critical, namespace: prod, queue: scorer }
            exp_annotations:
              summary: "Live jobs wait 45s in the queue scorer."
              runbook: docs/runbook.md#draftgatebacklogold

  - name: a short wait that two replicas report, and old bulk jobs, are quiet
    interval: 1m
    input_series:
      - {
          series: 'draftgate_queue_oldest_job_seconds{namespace="prod", instance="a", queue="scorer", state="waiting"}',
          values: 15x5,
        }
      - {
          series: 'draftgate_queue_oldest_job_seconds{namespace="prod", instance="b", queue="scorer", state="waiting"}',
          values: 15x5,
        }
      - { series: 'draftgate_queue_oldest_job_seconds{namespace="prod", queue="scorer", state="bulk"}', values: 900x5 }
    alert_rule_test:
      - { alertname: DraftgateBacklogOld, eval_time: 3m, exp_alerts: [] }

  - name: bulk jobs past half their hour fire
    interval: 1m
    input_series:
      - { series: 'draftgate_queue_oldest_job_seconds{namespace="prod", queue="rules", state="bulk"}', values: 2400x5 }
    alert_rule_test:
      - alertname: DraftgateBulkBacklogOld
        eval_time: 3m
        exp_alerts:
          - exp_labels: { severity: warning, namespace: prod, queue: rules }
            exp_annotations:
              summary: "Bulk jobs wait 40m 0s in the queue rules."
              runbook: docs/runbook.md#draftgatebulkbacklogold

  - name: bulk jobs with time left are quiet
    interval: 1m
    input_series:
      - {
          series: 'draftgate_queue_oldest_job_seconds{namespace="prod", instance="a", queue="rules", state="bulk"}',
          values: 1000x5,
        }
      - {
          series: 'draftgate_queue_oldest_job_seconds{namespace="prod", instance="b", queue="rules", state="bulk"}',
          values: 1000x5,
        }
    alert_rule_test:
      - { alertname: DraftgateBulkBacklogOld, eval_time: 3m, exp_alerts: [] }

  - name: many incomplete checks fire
    interval: 1m
    input_series:
      - { series: 'draftgate_incomplete_checks_total{namespace="prod"}', values: 0+2x30 }
      - { series: 'draftgate_checks_total{namespace="prod", decision="review"}', values: 0+10x30 }
    alert_rule_test:
      - alertname: DraftgateChecksIncomplete
        eval_time: 25m
        exp_alerts:
          - exp_labels: { severity: critical, namespace: prod }
            exp_annotations:
              summary: "A stage gave no result in 20% of checks."
              runbook: docs/runbook.md#draftgatechecksincomplete

  - name: one incomplete check on a slow night is quiet
    interval: 1m
    input_series:
      - { series: 'draftgate_incomplete_checks_total{namespace="prod"}', values: 0 1x20 }
      - { series: 'draftgate_checks_total{namespace="prod", decision="review"}', values: 0 2x20 }
    alert_rule_test:
      - { alertname: DraftgateChecksIncomplete, eval_time: 12m, exp_alerts: [] }

  - name: stalls that go on fire
    interval: 1m
    input_series:
      - { series: 'draftgate_job_stalls_total{namespace="prod", queue="grounding"}', values: 0+1x30 }
    alert_rule_test:
      - alertname: DraftgateJobsStalling
        eval_time: 25m
        exp_alerts:
          - exp_labels: { severity: warning, namespace: prod, queue: grounding }
            exp_annotations:
              summary: "Jobs of the queue grounding keep losing their workers."
              runbook: docs/runbook.md#draftgatejobsstalling

  - name: one lost worker is quiet
    interval: 1m
    input_series:
      - { series: 'draftgate_job_stalls_total{namespace="prod", queue="grounding"}', values: 0 0 32x30 }
    alert_rule_test:
      - { alertname: DraftgateJobsStalling, eval_time: 25m, exp_alerts: [] }

  - name: a CRM that is down fires
    interval: 1m
    input_series:
      - { series: 'draftgate_context_loads_total{namespace="prod", source="orders", outcome="failed"}', values: 0+9x20 }
      - { series: 'draftgate_context_loads_total{namespace="prod", source="orders", outcome="loaded"}', values: 0+1x20 }
    alert_rule_test:
      - alertname: DraftgateContextFailing
        eval_time: 15m
        exp_alerts:
          - exp_labels: { severity: warning, namespace: prod, source: orders }
            exp_annotations:
              summary: "The context source orders fails for 90% of tickets."
              runbook: docs/runbook.md#draftgatecontextfailing

  - name: a few tickets that the CRM lacks are quiet
    interval: 1m
    input_series:
      - { series: 'draftgate_context_loads_total{namespace="prod", source="orders", outcome="failed"}', values: 0+1x20 }
      - { series: 'draftgate_context_loads_total{namespace="prod", source="orders", outcome="loaded"}', values: 0+9x20 }
    alert_rule_test:
      - { alertname: DraftgateContextFailing, eval_time: 15m, exp_alerts: [] }

  - name: a receiver that stays down fires
    interval: 1m
    input_series:
      - { series: 'draftgate_delivery_attempts_total{namespace="prod", outcome="retried"}', values: 0+9x30 }
      - { series: 'draftgate_delivery_attempts_total{namespace="prod", outcome="delivered"}', values: 0+1x30 }
    alert_rule_test:
      - alertname: DraftgateDeliveriesFailing
        eval_time: 25m
        exp_alerts:
          - exp_labels: { severity: warning, namespace: prod }
            exp_annotations:
              summary: "90% of the tries to deliver fail."
              runbook: docs/runbook.md#draftgatedeliveriesfailing

  - name: a few retries are quiet
    interval: 1m
    input_series:
      - { series: 'draftgate_delivery_attempts_total{namespace="prod", outcome="retried"}', values: 0+1x30 }
      - { series: 'draftgate_delivery_attempts_total{namespace="prod", outcome="delivered"}', values: 0+9x30 }
    alert_rule_test:
      - { alertname: DraftgateDeliveriesFailing, eval_time: 25m, exp_alerts: [] }

  - name: dead deliveries fire, and count once
    interval: 1m
    input_series:
      - { series: 'draftgate_deliveries{namespace="prod", instance="a", state="dead"}', values: 3x10 }
      - { series: 'draftgate_deliveries{namespace="prod", instance="b", state="dead"}', values: 3x10 }
    alert_rule_test:
      - alertname: DraftgateDeadDeliveries
        eval_time: 6m
        exp_alerts:
          - exp_labels: { severity: warning, namespace: prod }
            exp_annotations:
              summary: "Deliveries that were given up: 3."
              runbook: docs/runbook.md#draftgatedeaddeliveries

  - name: deliveries that wait for a try are quiet
    interval: 1m
    input_series:
      - { series: 'draftgate_deliveries{namespace="prod", state="dead"}', values: 0x10 }
      - { series: 'draftgate_deliveries{namespace="prod", state="waiting"}', values: 40x10 }
    alert_rule_test:
      - { alertname: DraftgateDeadDeliveries, eval_time: 6m, exp_alerts: [] }

  - name: a history that falls behind fires
    interval: 1m
    input_series:
      - { series: 'draftgate_archive_lag_seconds{namespace="prod"}', values: 0+60x20 }
    alert_rule_test:
      - alertname: DraftgateArchiveLag
        eval_time: 12m
        exp_alerts:
          - exp_labels: { severity: warning, namespace: prod }
            exp_annotations:
              summary: The history is 12m 0s behind.
              runbook: docs/runbook.md#draftgatearchivelag

  - name: a database's restart is quiet
    interval: 1m
    input_series:
      - { series: 'draftgate_archive_lag_seconds{namespace="prod"}', values: 0+60x6 0x10 }
    alert_rule_test:
      - { alertname: DraftgateArchiveLag, eval_time: 12m, exp_alerts: [] }

  - name: a model that often fails fires
    interval: 1m
    input_series:
      - { series: 'draftgate_fallback_usage_total{namespace="prod", reason="timeout"}', values: 0+3x30 }
      - { series: 'draftgate_checks_total{namespace="prod", decision="review"}', values: 0+10x30 }
    alert_rule_test:
      - alertname: DraftgateFallback
        eval_time: 25m
        exp_alerts:
          - exp_labels: { severity: critical, namespace: prod }
            exp_annotations:
              summary: "The primary model gave no answer in 30% of checks."
              runbook: docs/runbook.md#draftgatefallback

  - name: a model that seldom fails is quiet
    interval: 1m
    input_series:
      - { series: 'draftgate_fallback_usage_total{namespace="prod", reason="timeout"}', values: 0+1x30 }
      - { series: 'draftgate_checks_total{namespace="prod", decision="send"}', values: 0+100x30 }
    alert_rule_test:
      - { alertname: DraftgateFallback, eval_time: 25m, exp_alerts: [] }

  - name: one fallback on a slow night is quiet
    interval: 1m
    input_series:
      - { series: 'draftgate_fallback_usage_total{namespace="prod", reason="timeout"}', values: 0 1x20 }
      - { series: 'draftgate_checks_total{namespace="prod", decision="review"}', values: 0 2x20 }
    alert_rule_test:
      - { alertname: DraftgateFallback, eval_time: 12m, exp_alerts: [] }

  - name: one stage's errors fire, though a busier stage has none
    interval: 1m
    input_series:
      - { series: 'draftgate_validation_errors_total{namespace="prod", stage="validator"}', values: 0+5x30 }
      - { series: 'draftgate_validations_total{namespace="prod", stage="validator"}', values: 0+10x30 }
      - { series: 'draftgate_validation_errors_total{namespace="prod", stage="scorer"}', values: 0x30 }
      - { series: 'draftgate_validations_total{namespace="prod", stage="scorer"}', values: 0+1000x30 }
    alert_rule_test:
      - alertname: DraftgateValidationErrors
        eval_time: 30m
        exp_alerts:
          - exp_labels: { severity: warning, namespace: prod, stage: validator }
            exp_annotations:
              summary: "50% of the outputs that validator reads fail validation."
              runbook: docs/runbook.md#draftgatevalidationerrors

  - name: a few errors are quiet
    interval: 1m
    input_series:
      - { series: 'draftgate_validation_errors_total{namespace="prod", stage="scorer"}', values: 0+1x30 }
      - { series: 'draftgate_validations_total{namespace="prod", stage="scorer"}', values: 0+50x30 }
    alert_rule_test:
      - { alertname: DraftgateValidationErrors, eval_time: 30m, exp_alerts: [] }

  - name: replicas' spend adds up, and fires
    interval: 1m
    input_series:
      - { series: 'draftgate_token_cost_usd_total{namespace="prod", instance="a"}', values: 0+0.1x40 }
      - { series: 'draftgate_token_cost_usd_total{namespace="prod", instance="b"}', values: 0+0.1x40 }
    alert_rule_test:
      - alertname: DraftgateSpend
        eval_time: 35m
        exp_alerts:
          - exp_labels: { severity: warning, namespace: prod }
            exp_annotations:
              summary: "Models cost $12.00 an hour."
              runbook: docs/runbook.md#draftgatespend

  - name: usual spend is quiet
    interval: 1m
    input_series:
      - { series: 'draftgate_token_cost_usd_total{namespace="prod"}', values: 0+0.1x40 }
    alert_rule_test:
      - { alertname: DraftgateSpend, eval_time: 35m, exp_alerts: [] }

  - name: a model with no price fires
    interval: 1m
    input_series:
      - { series: 'draftgate_model_replies_without_price_total{namespace="prod", model="own"}', values: 0+1x20 }
    alert_rule_test:
      - alertname: DraftgateSpendUnknown
        eval_time: 20m
        exp_alerts:
          - exp_labels: { severity: warning, namespace: prod, model: own }
            exp_annotations:
              summary: "The price of own is not known, so the spend alert and the daily cap miss it."
              runbook: docs/runbook.md#draftgatespendunknown

  - name: a model with a price is quiet
    interval: 1m
    input_series:
      - { series: 'draftgate_model_replies_without_price_total{namespace="prod", model="own"}', values: 0x20 }
    alert_rule_test:
      - { alertname: DraftgateSpendUnknown, eval_time: 20m, exp_alerts: [] }

  - name: overdue items fire, and count once
    interval: 1m
    input_series:
      - { series: 'draftgate_review_overdue{namespace="prod", instance="a", queue="qa"}', values: 4x20 }
      - { series: 'draftgate_review_overdue{namespace="prod", instance="b", queue="qa"}', values: 4x20 }
    alert_rule_test:
      - alertname: DraftgateReviewOverdue
        eval_time: 16m
        exp_alerts:
          - exp_labels: { severity: warning, namespace: prod, queue: qa }
            exp_annotations:
              summary: "Overdue items in the review queue qa: 4."
              runbook: docs/runbook.md#draftgatereviewoverdue

  - name: an item that is a few minutes late is quiet
    interval: 1m
    input_series:
      - { series: 'draftgate_review_overdue{namespace="prod", queue="qa"}', values: 0x10 1x10 }
    alert_rule_test:
      - { alertname: DraftgateReviewOverdue, eval_time: 16m, exp_alerts: [] }

  - name: a revocation fires at once
    interval: 1m
    input_series:
      - { series: 'draftgate_auto_send_revoked{namespace="prod", instance="a", profile="default"}', values: 0 1 }
      - { series: 'draftgate_auto_send_revoked{namespace="prod", instance="b", profile="default"}', values: 0 1 }
    alert_rule_test:
      - alertname: DraftgateAutoSendRevoked
        eval_time: 1m
        exp_alerts:
          - exp_labels: { severity: critical, namespace: prod, profile: default }
            exp_annotations:
              summary: "Audits found too many bad replies, and revoked auto-send for the profile default."
              runbook: docs/runbook.md#draftgateautosendrevoked

  - name: a lead's kill switch is no revocation
    interval: 1m
    input_series:
      - { series: 'draftgate_auto_send_revoked{namespace="prod", profile="default"}', values: 0 0 }
      - { series: 'draftgate_auto_send_stopped{namespace="prod"}', values: 0 1 }
    alert_rule_test:
      - { alertname: DraftgateAutoSendRevoked, eval_time: 1m, exp_alerts: [] }

  - name: many bad audited replies fire
    interval: 1m
    input_series:
      - { series: 'draftgate_quality{namespace="prod", profile="default", figure="audited_bad_rate"}', values: 0.1x20 }
      - {
          series: 'draftgate_quality_cases{namespace="prod", profile="default", figure="audited_bad_rate"}',
          values: 50x20,
        }
    alert_rule_test:
      - alertname: DraftgateBadAutoSends
        eval_time: 16m
        exp_alerts:
          - exp_labels: { severity: warning, namespace: prod, profile: default }
            exp_annotations:
              summary: "10% of this week's audited replies in the profile default were bad."
              runbook: docs/runbook.md#draftgatebadautosends

  - name: too few audits are quiet, though two replicas report them
    interval: 1m
    input_series:
      - {
          series: 'draftgate_quality{namespace="prod", instance="a", profile="default", figure="audited_bad_rate"}',
          values: 0.1x20,
        }
      - {
          series: 'draftgate_quality{namespace="prod", instance="b", profile="default", figure="audited_bad_rate"}',
          values: 0.1x20,
        }
      - {
          series: 'draftgate_quality_cases{namespace="prod", instance="a", profile="default", figure="audited_bad_rate"}',
          values: 30x20,
        }
      - {
          series: 'draftgate_quality_cases{namespace="prod", instance="b", profile="default", figure="audited_bad_rate"}',
          values: 30x20,
        }
    alert_rule_test:
      - { alertname: DraftgateBadAutoSends, eval_time: 16m, exp_alerts: [] }

  - name: a certificate with four days left fires
    interval: 1m
    input_series:
      - {
          series: 'draftgate_certificate_expiry_timestamp_seconds{namespace="prod", profile="default"}',
          values: 345600x20,
        }
    alert_rule_test:
      - alertname: DraftgateCertificateExpiring
        eval_time: 16m
        exp_alerts:
          - exp_labels: { severity: warning, namespace: prod, profile: default }
            exp_annotations:
              summary: "The certificate of the profile default has less than five days left."
              runbook: docs/runbook.md#draftgatecertificateexpiring

  - name: a certificate with ten days left is quiet
    interval: 1m
    input_series:
      - {
          series: 'draftgate_certificate_expiry_timestamp_seconds{namespace="prod", profile="default"}',
          values: 864000x20,
        }
    alert_rule_test:
      - { alertname: DraftgateCertificateExpiring, eval_time: 16m, exp_alerts: [] }

  - name: labels that wait for a day fire
    interval: 1m
    input_series:
      - { series: 'draftgate_blind_labels_waiting{namespace="prod"}', values: 150x1441 }
    alert_rule_test:
      - alertname: DraftgateLabelsWaiting
        eval_time: 1441m
        exp_alerts:
          - exp_labels: { severity: warning, namespace: prod }
            exp_annotations:
              summary: "150 drafts wait for a blind label, and audits see nothing until they have one."
              runbook: docs/runbook.md#draftgatelabelswaiting

  - name: a fresh sample is quiet
    interval: 1m
    input_series:
      - { series: 'draftgate_blind_labels_waiting{namespace="prod"}', values: 150x120 }
    alert_rule_test:
      - { alertname: DraftgateLabelsWaiting, eval_time: 2h, exp_alerts: [] }
