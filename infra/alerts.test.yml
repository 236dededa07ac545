# promtool test rules infra/alerts.test.yml
rule_files: [alerts.yml]
evaluation_interval: 1m

tests:
  - name: a healthy, busy fleet with one host down raises nothing
    interval: 1m
    input_series:
      - { series: 'up{job="ethos-outbox", instance="a"}', values: 1x30 }
      - { series: 'up{job="ethos-outbox", instance="b"}', values: 0x30 }
      - { series: 'up{job="other"}', values: 0x30 }
      - { series: 'ethos_outbox_hosts{job="ethos-outbox", role="reconciler"}', values: 1x30 }
      - { series: 'ethos_outbox_hosts{job="ethos-outbox", role="reviewer"}', values: 0x30 }
      - { series: 'ethos_outbox_items{job="ethos-outbox", state="sent"}', values: 9x30 }
      - { series: 'ethos_outbox_items{job="ethos-outbox", state="unconfirmed"}', values: 0x20 1x10 }
      - { series: 'ethos_outbox_approved_without_host{job="ethos-outbox", bot="news"}', values: 0x29 4 }
      - { series: 'ethos_outbox_backlog{job="ethos-outbox", bot="news"}', values: 50x30 }
      - { series: 'ethos_outbox_bot_hosts{job="ethos-outbox", bot="news"}', values: 1x30 }
      - { series: 'ethos_outbox_attempts_total{job="ethos-outbox", bot="news", outcome="sent"}', values: 0+20x30 }
      - { series: 'ethos_outbox_oldest_waiting_seconds{job="ethos-outbox"}', values: 86400x30 }
      - { series: 'ethos_outbox_host_problems{job="ethos-outbox"}', values: 0x30 }
      - { series: 'ethos_outbox_policy_drift{job="ethos-outbox"}', values: 0x20 1x10 }
    promql_expr_test:
      - { expr: 'ALERTS{alertstate="firing"}', eval_time: 30m, exp_samples: [] }

  - name: each trouble fires once, though two hosts report it
    interval: 1m
    input_series:
      - { series: 'ethos_outbox_approved_without_host{job="j", instance="a", bot="news"}', values: 3x30 }
      - { series: 'ethos_outbox_approved_without_host{job="j", instance="b", bot="news"}', values: 3x30 }
      - { series: 'ethos_outbox_backlog{job="j", bot="news"}', values: 3x30 }
      - { series: 'ethos_outbox_bot_hosts{job="j", bot="news"}', values: 0x30 }
      - { series: 'ethos_outbox_attempts_total{job="j", bot="news", outcome="sent"}', values: 7x30 }
      - { series: 'ethos_outbox_backlog{job="j", bot="mail"}', values: 2x30 }
      - { series: 'ethos_outbox_bot_hosts{job="j", bot="mail"}', values: 1x30 }
      - { series: 'ethos_outbox_attempts_total{job="j", bot="mail", outcome="sent"}', values: 7x30 }
      - { series: 'ethos_outbox_attempts_total{job="j", bot="mail", outcome="not_sent"}', values: 0+1x30 }
      - { series: 'ethos_outbox_hosts{job="j", role="reconciler"}', values: 0x30 }
      - { series: 'ethos_outbox_items{job="j", state="failed"}', values: 1x30 }
      - { series: 'ethos_outbox_oldest_waiting_seconds{job="j"}', values: 200000x30 }
      - { series: 'ethos_outbox_host_problems{job="j"}', values: 1x30 }
      - { series: 'ethos_outbox_policy_drift{job="j"}', values: 1x30 }
      - { series: 'up{job="ethos-outbox", instance="a"}', values: 0x30 }
      - { series: 'up{job="ethos-outbox", instance="b"}', values: 0x30 }
    promql_expr_test:
      - expr: count by (alertname, bot) (ALERTS{alertstate="firing"})
        eval_time: 30m
        exp_samples:
          - { labels: '{alertname="OutboxUnreachable"}', value: 1 }
          - { labels: '{alertname="OutboxApprovedWithNoHost", bot="news"}', value: 1 }
          - { labels: '{alertname="OutboxNoReconciler"}', value: 1 }
          - { labels: '{alertname="OutboxBacklogStuck", bot="mail"}', value: 1 }
          - { labels: '{alertname="OutboxItemsNeedAPerson"}', value: 1 }
          - { labels: '{alertname="OutboxDraftWaitingLong"}', value: 1 }
          - { labels: '{alertname="OutboxHostProblem"}', value: 1 }
          - { labels: '{alertname="OutboxPolicyDrift"}', value: 1 }
    alert_rule_test:
      - alertname: OutboxApprovedWithNoHost
        eval_time: 3m
        exp_alerts:
          - exp_labels: { job: j, bot: news, severity: critical }
            exp_annotations:
              summary: 3 approved for news, which no live host holds.
              action: Start the gateway that has its token. An approval expires after 24 hours.

  - name: a pause explains a backlog, until it is itself forgotten
    interval: 1m
    input_series:
      - { series: 'ethos_outbox_pauses{job="j"}', values: 1x730 }
      - { series: 'ethos_outbox_backlog{job="j", bot="news"}', values: 2x730 }
      - { series: 'ethos_outbox_bot_hosts{job="j", bot="news"}', values: 1x730 }
      - { series: 'ethos_outbox_attempts_total{job="j", bot="news", outcome="sent"}', values: 7x730 }
    promql_expr_test:
      - { expr: 'ALERTS{alertstate="firing"}', eval_time: 11h, exp_samples: [] }
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 12h5m
        exp_samples:
          - { labels: '{alertname="OutboxPausedLong"}', value: 1 }
