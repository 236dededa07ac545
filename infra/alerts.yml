# Prometheus alert rules for ethos-outbox. Every host reports the whole fleet, so each rule takes `max by (job)` and
# fires once however many hosts are scraped. Give each fleet its own job, with a name that starts with "ethos-outbox".
groups:
  - name: ethos-outbox
    rules:
      - alert: OutboxUnreachable
        expr: max by (job) (up{job=~"ethos-outbox.*"}) == 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: No host answers a scrape. The hosts or Redis are down, or the scrape's key was revoked.
          action: Run `ethos doctor` on a host.

      - alert: OutboxApprovedWithNoHost
        expr: max by (job, bot) (ethos_outbox_approved_without_host) > 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: "{{ $value }} approved for {{ $labels.bot }}, which no live host holds."
          action: Start the gateway that has its token. An approval expires after 24 hours.

      - alert: OutboxNoReconciler
        expr: max by (job) (ethos_outbox_hosts{role="reconciler"}) == 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: No host runs the reconciler, so there are no reminders and no recovery from a crash.
          action: Add reconciler to --roles on some host.

      # A pause explains a backlog, and has an alert of its own.
      - alert: OutboxBacklogStuck
        expr: |
          max by (job, bot) (min_over_time(ethos_outbox_backlog[10m])) > 0
          and max by (job, bot) (ethos_outbox_bot_hosts) > 0
          and max by (job, bot) (increase(ethos_outbox_attempts_total{outcome="sent"}[10m])) == 0
          unless on (job) max by (job) (ethos_outbox_pauses) > 0
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.bot }} has a backlog and has sent nothing for 15 minutes."
          action: Run `ethos doctor`. A bad token and a platform that is down are the usual causes.

      - alert: OutboxItemsNeedAPerson
        expr: max by (job, state) (ethos_outbox_items{state=~"failed|unconfirmed"}) > 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: "{{ $value }} {{ $labels.state }} for over 15 minutes."
          action: Run `ethos outbox review`.

      - alert: OutboxDraftWaitingLong
        expr: max by (job) (ethos_outbox_oldest_waiting_seconds) > 2 * 24 * 3600
        labels: { severity: warning }
        annotations:
          summary: A draft has waited for over two days. It expires after seven.
          action: Run `ethos outbox review`.

      - alert: OutboxHostProblem
        expr: max by (job) (ethos_outbox_host_problems) > 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: A host reports a problem, such as a broken file or a bad token.
          action: Run `ethos status`.

      - alert: OutboxPolicyDrift
        expr: max by (job) (ethos_outbox_policy_drift) > 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: Live hosts have had different policies for 15 minutes.
          action: Run `ethos doctor`, and give every host the same files.

      - alert: OutboxPausedLong
        expr: max by (job) (ethos_outbox_pauses) > 0
        for: 12h
        labels: { severity: warning }
        annotations:
          summary: Publishing has been paused for 12 hours. An approval expires after 24.
          action: Run `ethos status`, then `ethos resume` when it is safe.
