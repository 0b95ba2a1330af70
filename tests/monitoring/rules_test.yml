# For `promtool test rules`. All is well for 20 minutes, and then all goes wrong.
rule_files: [../../integration/monitoring/ducat.rules.yml]
tests:
  - interval: 1m
    input_series:
      - {series: ducat_up, values: 1x20 0x10 stale}
      - {series: ducat_available, values: 1x20 0x100}
      - {series: ducat_held_leap_seconds, values: 0x20 90x100}
      - {series: ducat_clock_behind_seconds, values: 0x20 90x100}
      - {series: ducat_commit_lag_seconds, values: 0.02x10 3 0.02x8 3x100}
      # A restart sets a counter to 0, which is no alert.
      - {series: 'ducat_alerts_total{kind="source_jump"}', values: 4x10 0x9 1x100}
      - {series: 'ducat_alerts_total{kind="price_at_bound"}', values: 0+1x120}
      - {series: 'ducat_governor_state{rule="steady", state="at_bound"}', values: 0x20 1x100}
      - {series: 'ducat_governor_state{rule="steady", state="steering"}', values: 1x20 0x100}
      - {series: 'ducat_governor_watching{rule="steady"}', values: 0x120}
      - {series: 'ducat_governor_state{rule="trial", state="at_bound"}', values: 1x120}
      - {series: 'ducat_governor_watching{rule="trial"}', values: 1x120}
    promql_expr_test:
      - eval_time: 20m
        expr: count_over_time(ALERTS{alertstate="firing"}[20m])
        exp_samples: []
      - eval_time: 30m
        expr: count by (alertname, kind) (ALERTS{alertstate="firing"})
        exp_samples:
          - {labels: '{alertname="DucatDown"}', value: 1}
          - {labels: '{alertname="DucatUnavailable"}', value: 1}
          - {labels: '{alertname="DucatClockHeld"}', value: 1}
          - {labels: '{alertname="DucatClockBehind"}', value: 1}
          - {labels: '{alertname="DucatSlowDisk"}', value: 1}
          - {labels: '{alertname="DucatMoneyAlert", kind="source_jump"}', value: 1}
    alert_rule_test:
      - eval_time: 40m
        alertname: DucatNotScraped
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations: {summary: Prometheus gets no metrics from the ducat command.}
      - {eval_time: 90m, alertname: DucatMoneyAlert, exp_alerts: []}
      - eval_time: 90m
        alertname: DucatGovernorStuck
        exp_alerts:
          - exp_labels: {severity: warning, rule: steady, state: at_bound}
            exp_annotations: {summary: "The governor steady can do no more: at_bound."}
