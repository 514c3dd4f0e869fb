# For docker-compose.yml. On Kubernetes, k8s/prometheus-operator takes its place.
global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [recording-rules.yml, alerts.yml]

# Until an Alertmanager is named here, alerts page nobody.
# alerting:
#   alertmanagers:
#     - static_configs: [{ targets: ["alertmanager:9093"] }]

scrape_configs:
  - job_name: draftgate
    # Docker's DNS answers a service's name with the address of every replica.
    dns_sd_configs:
      - names: [gateway, context, rules, grounding, scorer, aggregator, router, validator, delivery, sweeper, archiver]
        type: A
        port: 8080
        refresh_interval: 15s
    relabel_configs:
      - { source_labels: [__meta_dns_name], target_label: component }
      # The rules and the dashboards tell one fleet from another by this label.
      - { target_label: namespace, replacement: draftgate }
