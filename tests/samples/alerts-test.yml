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
      - { series: 'ibaudit_findings{severity="info"}', values: 4+0x30 }
      - { series: 'ibaudit_findings{severity="critical"}', values: 0+0x30 }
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
      - { series: 'ibaudit_findings{severity="critical"}', values: 1+0x30 }
      - { series: ibcounters_port_symbol_error_total, values: 500+1x30 }
      - { series: ibcounters_port_link_downed_total, values: 9+1x30 }
      - { series: 'ibcounters_port_saturated{counter="LinkDownedCounter"}', values: 1+0x30 }
    promql_expr_test:
      - expr: count(count by (alertname) (ALERTS{alertstate="firing"}))
        eval_time: 25m
        exp_samples: [{ labels: "{}", value: 6 }]
