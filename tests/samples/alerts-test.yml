# For "promtool test rules".
rule_files:
  - ../../examples/ibdiagkit-alerts.yml

tests:
  - name: a healthy fabric with old totals
    interval: 1m
    input_series:
      - { series: ibaudit_last_run_timestamp_seconds, values: 0+60x30 }
      - { series: ibcounters_last_run_timestamp_seconds, values: 0+60x30 }
      - { series: ibaudit_complete, values: 1+0x30 }
      - { series: 'ibaudit_finding{severity="info"}', values: 1+0x30 }
      - { series: ibaudit_unlisted_findings, values: 0+0x30 }
      - { series: 'ibaudit_last_run_timestamp_seconds{depth="deep"}', values: 0+0x30 }
      - { series: ibcables_port_symbol_errors_total, values: 9000+0x30 }
      - { series: ibcounters_port_symbol_error_total, values: 500+0x15 0+0x15 }
      - { series: ibcounters_port_link_downed_total, values: 9+0x15 10+0x15 }
      - { series: 'ibcounters_port_saturated{counter="PortXmitWait"}', values: 1+0x30 }
    promql_expr_test:
      - { expr: ALERTS, eval_time: 25m, exp_samples: [] }

  - name: everything wrong
    interval: 1m
    input_series:
      - { series: ibaudit_last_run_timestamp_seconds, values: 0+0x30 }
      - { series: ibcounters_last_run_timestamp_seconds, values: 0+60x30 }
      - { series: ibcounters_complete, values: 0+0x30 }
      - { series: 'ibaudit_finding{severity="critical"}', values: 1+0x30 }
      - { series: ibaudit_unlisted_findings, values: 5+0x30 }
      - { series: ibcables_last_run_timestamp_seconds, values: -7200+0x30 }
      - { series: ibcounters_port_symbol_error_total, values: 500+1x30 }
      - { series: ibcounters_port_link_downed_total, values: 9+1x30 }
      - { series: 'ibcounters_port_saturated{counter="LinkDownedCounter"}', values: 1+0x30 }
    promql_expr_test:
      - expr: count(count by (alertname) (ALERTS{alertstate="firing"}))
        eval_time: 25m
        exp_samples: [{ labels: "{}", value: 8 }]

  - name: a finding names its place, and the deep audit does not repeat the plain one
    interval: 1m
    input_series:
      - { series: 'ibaudit_findings{rule="link.capped"}', values: 1+0x10 }
      - series: 'ibaudit_finding{rule="link.capped",severity="warning",name="leaf",port="3",peer_name="gpu",peer_port="1"}'
        values: 1+0x10
      - { series: 'ibaudit_finding{rule="link.capped",severity="warning",name="mended",depth="deep"}', values: 1+0x10 }
      - { series: 'ibaudit_finding{rule="route.loop",severity="critical",name="spine",depth="deep"}', values: 1+0x10 }
    alert_rule_test:
      - alertname: InfinibandFinding
        eval_time: 10m
        exp_alerts:
          - exp_labels: { rule: link.capped, severity: warning, name: leaf, port: 3, peer_name: gpu, peer_port: 1 }
            exp_annotations: { summary: link.capped at leaf/3 - gpu/1; run ibaudit }
          - exp_labels: { rule: route.loop, severity: critical, name: spine, depth: deep }
            exp_annotations: { summary: route.loop at spine; run ibaudit --deep }

  - name: port 1 goes down and comes back late, 2 is empty, 3 is disabled, and the host on 4 restarts
    interval: 1m
    input_series:
      - series: 'ibcounters_link_rate_bytes_per_second{name="leaf",port="1",peer_name="gpu",peer_port="1"}'
        values: 5e10+0x4 stale _x194 5e10+0x10
      - { series: 'ibcounters_port_up{name="leaf",port="1"}', values: 1+0x4 0+0x194 1+0x10 }
      - { series: 'ibcounters_port_up{name="leaf",port="2"}', values: 0+0x210 }
      - { series: 'ibcounters_link_rate_bytes_per_second{name="leaf",port="3"}', values: 5e10+0x4 stale }
      - { series: 'ibcounters_port_up{name="leaf",port="3"}', values: 1+0x4 0+0x205 }
      - { series: 'ibcounters_port_disabled{name="leaf",port="3"}', values: _x5 1+0x205 }
      - { series: 'ibcounters_link_rate_bytes_per_second{name="leaf",port="4"}', values: 5e10+0x12 stale _x7 5e10+0x190 }
      - { series: 'ibcounters_port_up{name="leaf",port="4"}', values: 1+0x12 0+0x7 1+0x190 }
    alert_rule_test:
      - alertname: InfinibandLinkDown
        eval_time: 20m
        exp_alerts: &down
          - exp_labels: { severity: critical, name: leaf, port: 1, peer_name: gpu, peer_port: 1 }
            exp_annotations: { summary: leaf/1 - gpu/1 is down }
      - { alertname: InfinibandLinkDown, eval_time: 195m, exp_alerts: *down }
      - { alertname: InfinibandLinkDown, eval_time: 205m, exp_alerts: [] }

  # 400 Gb/s is 2.4e13 bits a minute. Port 2 has 4 errors an hour, 3e-15; port 3 is slow, and has one.
  - name: symbol errors are judged by their rate and their number
    interval: 1m
    input_series:
      - { series: 'ibcounters_link_rate_bytes_per_second{port="1"}', values: 5e10+0x70 }
      - { series: 'ibcounters_link_rate_bytes_per_second{port="2"}', values: 5e10+0x70 }
      - { series: 'ibcounters_link_rate_bytes_per_second{port="3"}', values: 1e9+0x70 }
      - series: 'ibcables_port_symbol_errors_total{name="leaf",port="1",peer_name="gpu",peer_port="1"}'
        values: 0+12x70
      - { series: 'ibcables_port_symbol_errors_total{port="2"}', values: 0+0x14 1+0x14 2+0x14 3+0x14 4+0x14 }
      - { series: 'ibcables_port_symbol_errors_total{port="3"}', values: 0+0x35 1+0x35 }
    alert_rule_test:
      - alertname: InfinibandSymbolErrors
        eval_time: 70m
        exp_alerts:
          - exp_labels: { severity: critical, name: leaf, port: 1, peer_name: gpu, peer_port: 1 }
            exp_annotations: { summary: leaf/1 receives from gpu/1 with a symbol BER of 5e-13 }

  - name: lane 1 is steady, 2 is below the limit, and 3 has faded
    interval: 5m
    input_series:
      - { series: 'ibcables_module_rx_power_low_limit_dbm{name="leaf",port="1",peer_name="gpu",peer_port="1"}', values: -6+0x300 }
      - { series: 'ibcables_module_rx_power_dbm{name="leaf",port="1",peer_name="gpu",peer_port="1",lane="1"}', values: 0+0x150 -1+0x150 }
      - { series: 'ibcables_module_rx_power_dbm{name="leaf",port="1",peer_name="gpu",peer_port="1",lane="2"}', values: -8.5+0x300 }
      - { series: 'ibcables_module_rx_power_dbm{name="leaf",port="1",peer_name="gpu",peer_port="1",lane="3"}', values: 1+0x150 -3+0x150 }
    alert_rule_test:
      - alertname: InfinibandLightLow
        eval_time: 1445m
        exp_alerts:
          - exp_labels: { severity: warning, name: leaf, port: 1, peer_name: gpu, peer_port: 1, lane: 2 }
            exp_annotations: { summary: "leaf/1 receives -8.5 dBm from gpu/1 on lane 2, below its module's limit" }
      - alertname: InfinibandLightFalling
        eval_time: 1445m
        exp_alerts:
          - exp_labels: { severity: warning, name: leaf, port: 1, peer_name: gpu, peer_port: 1, lane: 3 }
            exp_annotations: { summary: leaf/1 receives 4.0 dB less on lane 3 than a day ago }
