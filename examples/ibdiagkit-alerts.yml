# Prometheus alerts on the metrics of ibdiagkit-metrics.service and ibdiagkit-deep.service.
groups:
  - name: infiniband
    rules:
      # A rule that both audits run is taken from the plain one, whose results are newer.
      - alert: InfinibandFinding
        expr: >
          ibaudit_finding{severity=~"warning|critical", depth=""}
          or (ibaudit_finding{severity=~"warning|critical", depth="deep"}
            unless on (instance, rule) ibaudit_findings{depth=""})
        for: 5m
        annotations:
          summary: >-
            {{ $labels.rule }}
            {{- with $labels.name }} at {{ . }}{{ end }}
            {{- with $labels.port }}/{{ . }}{{ end }}
            {{- with $labels.peer_name }} - {{ . }}/{{ $labels.peer_port }}{{ end }};
            run ibaudit{{ if $labels.depth }} --deep{{ end }}

      - alert: InfinibandManyFindings
        expr: ibaudit_unlisted_findings > 0
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "{{ $value }} findings have no series of their own; run ibaudit"

      - alert: InfinibandNotAllSeen
        expr: ibaudit_complete == 0 or ibcounters_complete == 0 or ibcables_complete == 0
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: Part of the fabric cannot be read; run ibaudit

      - alert: InfinibandMetricsStale
        expr: >
          time() - ibaudit_last_run_timestamp_seconds{depth=""} > 900
          or time() - ibcounters_last_run_timestamp_seconds > 900
          or absent(ibaudit_last_run_timestamp_seconds{depth=""})
          or absent(ibcounters_last_run_timestamp_seconds)
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: The metrics are old or missing; see ibdiagkit-metrics.service

      - alert: InfinibandDeepMetricsStale
        expr: >
          time() - ibaudit_last_run_timestamp_seconds{depth="deep"} > 7200
          or time() - ibcables_last_run_timestamp_seconds > 7200
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: The metrics of cables and routes are old; see ibdiagkit-deep.service

      # A port that is down cannot say what it was cabled to. This keeps each link, with the
      # labels of both its ends, for a week after it was last up.
      - record: link:ibcounters_last_up:timestamp_seconds
        expr: >
          timestamp(ibcounters_link_rate_bytes_per_second)
          or on (instance, guid, port)
          last_over_time(link:ibcounters_last_up:timestamp_seconds[1h]) > time() - 7 * 86400

      # The wait lets a host restart.
      - alert: InfinibandLinkDown
        expr: >
          link:ibcounters_last_up:timestamp_seconds
          and on (instance, guid, port) (ibcounters_port_up == 0 unless ibcounters_port_disabled)
        for: 10m
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.name }}/{{ $labels.port }} - {{ $labels.peer_name }}/{{ $labels.peer_port }} is down"

      # While the link is down, its counters have no peer labels.
      - alert: InfinibandLinkFlapping
        expr: >
          max without (peer_guid, peer_name, peer_port, peer_host)
          (increase(ibcounters_port_link_downed_total[1h])) >= 3
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.name }}/{{ $labels.port }} keeps going down"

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

      - alert: InfinibandCounterSaturated
        expr: ibcounters_port_saturated{counter=~"Symbol.*|Link.*|Local.*|Excessive.*|PortRcvErrors"} == 1
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.counter }} of {{ $labels.name }}/{{ $labels.port }} is full, and hides new errors"

      # The limits of phy.symbol-ber, but over the last hour: a long clean past hides nothing.
      - alert: InfinibandSymbolErrors
        expr: >
          rate(ibcables_port_symbol_errors_total[1h])
          / on (instance, guid, port) group_left ()
          max by (instance, guid, port) (8 * ibcounters_link_rate_bytes_per_second) > 1e-14
          and increase(ibcables_port_symbol_errors_total[1h]) >= 3
        labels:
          severity: critical
        annotations:
          summary: >-
            {{ $labels.name }}/{{ $labels.port }} receives from
            {{ $labels.peer_name }}/{{ $labels.peer_port }} with a symbol BER of
            {{ $value | printf "%.0e" }}

      - alert: InfinibandLightLow
        expr: >
          ibcables_module_rx_power_dbm
          < ignoring (lane) group_left () ibcables_module_rx_power_low_limit_dbm
        labels:
          severity: warning
        annotations:
          summary: >-
            {{ $labels.name }}/{{ $labels.port }} receives {{ $value | printf "%.1f" }} dBm from
            {{ $labels.peer_name }}/{{ $labels.peer_port }} on lane {{ $labels.lane }}, below its
            module's limit

      # 3 dB is half the light.
      - alert: InfinibandLightFalling
        expr: ibcables_module_rx_power_dbm offset 1d - ibcables_module_rx_power_dbm > 3
        labels:
          severity: warning
        annotations:
          summary: >-
            {{ $labels.name }}/{{ $labels.port }} receives {{ $value | printf "%.1f" }} dB less on
            lane {{ $labels.lane }} than a day ago
