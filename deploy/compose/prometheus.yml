global:
  scrape_interval: 10s
  evaluation_interval: 10s

rule_files:
  - /monitoring/alerts.yml

scrape_configs:
  - job_name: tapete
    # Docker's DNS gives every replica's address.
    dns_sd_configs:
      - {names: [lobby], port: 7601, type: A, refresh_interval: 10s}
      - {names: [table], port: 7602, type: A, refresh_interval: 10s}
      - {names: [wallet], port: 7603, type: A, refresh_interval: 10s}
      - {names: [jackpot], port: 7604, type: A, refresh_interval: 10s}
    relabel_configs:
      - {source_labels: [__meta_dns_name], target_label: component}
