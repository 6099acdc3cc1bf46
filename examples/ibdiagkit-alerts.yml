# Prometheus alerts on the metrics of ibdiagkit-metrics.service.
groups:
  - name: infiniband
    rules:
      - alert: InfinibandFinding
        expr: ibaudit_findings{severity=~"warning|critical"} > 0
        for: 5m
        annotations:
          summary: "{{ $labels.rule }}: {{ $value }} found; run ibaudit"

      - alert: InfinibandNotAllSeen
        expr: ibaudit_complete == 0 or ibcounters_complete == 0
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: Part of the fabric cannot be read; run ibaudit

      - alert: InfinibandMetricsStale
        expr: >
          time() - ibaudit_last_run_timestamp_seconds > 900
          or time() - ibcounters_last_run_timestamp_seconds > 900
          or absent(ibaudit_last_run_timestamp_seconds)
          or absent(ibcounters_last_run_timestamp_seconds)
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: The metrics are old or missing; see ibdiagkit-metrics.service

      - alert: InfinibandLinkErrors
        expr: >
          increase(ibcounters_port_symbol_error_total[15m]) > 0
          or increase(ibcounters_port_rcv_errors_total[15m]) > 0
          or increase(ibcounters_port_link_error_recovery_total[15m]) > 0
          or increase(ibcounters_port_local_link_integrity_errors_total[15m]) > 0
          or increase(ibcounters_port_excessive_buffer_overrun_errors_total[15m]) > 0
        labels:
          severity: warning
        annotations:
          summary: "New errors on {{ $labels.name }}/{{ $labels.port }} - {{ $labels.peer_name }}/{{ $labels.peer_port }}"

      - alert: InfinibandLinkFlapping
        expr: increase(ibcounters_port_link_downed_total[1h]) >= 3
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.name }}/{{ $labels.port }} keeps going down"

      - alert: InfinibandCounterSaturated
        expr: ibcounters_port_saturated{counter=~"Symbol.*|Link.*|Local.*|Excessive.*|PortRcvErrors"} == 1
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.counter }} of {{ $labels.name }}/{{ $labels.port }} is full, and hides new errors"
