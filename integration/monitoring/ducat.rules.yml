# Prometheus alert rules for the metrics of `ducat metrics`. Add this file to `rule_files`.
groups:
  - name: ducat
    rules:
      - alert: DucatDown
        expr: ducat_up == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "No server answers for the database."
      - alert: DucatNotScraped
        expr: (count(ducat_up) or vector(0)) == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "Prometheus gets no metrics from the ducat command."
      - alert: DucatUnavailable
        expr: ducat_available == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "Trades are refused. `ducat status` gives the cause."
      - alert: DucatClockHeld
        expr: ducat_held_leap_seconds > 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "A leap of the clock is held back. Correct the clock, or run `ducat confirm-leap`."
      - alert: DucatClockBehind
        expr: ducat_clock_behind_seconds > 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "The host's clock is behind the economy's."
      - alert: DucatSlowDisk
        expr: ducat_commit_lag_seconds > 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Events wait for over a second to be stored."
      - alert: DucatMoneyAlert
        expr: increase(ducat_alerts_total{kind=~"payout_spike|source_jump|player_outlier|unexplained_gap"}[1h]) > 0
        labels: {severity: warning}
        annotations:
          summary: "See `ducat alerts --kind {{ $labels.kind }}`."
      - alert: DucatGovernorStuck
        expr: (ducat_governor_state{state=~"at_bound|needs_sinks"} unless ignoring (state) ducat_governor_watching == 1) > 0
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: "The governor {{ $labels.rule }} can do no more: {{ $labels.state }}."
