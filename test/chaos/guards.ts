// Guards that `--without` takes out of the run's copy of the source, each with the kind of finding that must follow.
export const GUARDS = {
  revoke: {
    finding: 'unapproved',
    file: 'queues/lua/decisions/revoke.lua',
    text: "clear_approval(item, 'revoke')",
    becomes: '',
  },
  revision: {
    finding: 'unapproved',
    file: 'queues/lua/parts/decision.lua',
    text: "return 'stale'",
    becomes: '',
  },
  pause: {
    finding: 'paused',
    file: 'queues/lua/parts/pauses.lua',
    text: 'if pause then return pause end',
    becomes: '',
  },
  affinity: {
    finding: 'wrong bot',
    file: 'workers/publisher/index.ts',
    text: 'openAdapter(bot)',
    becomes:
      'openAdapter([...context.config.current().bots.values()].find((one) => one.credentials && one.platform === bot.platform))',
  },
  order: {
    finding: 'reordered',
    file: 'queues/lua/parts/claim.lua',
    text: "'lane:' .. lane, 0, 0)",
    becomes: "'lane:' .. lane, -1, -1)",
  },
  doubt: {
    finding: 'duplicate',
    file: 'workers/platforms/failure.ts',
    text: "{ kind: 'unknown', cause: `no readable",
    becomes: "{ kind: 'not_sent', cause: `no readable",
  },
  'stale-card': {
    finding: 'stale card',
    file: 'workers/cards/tapped-card.ts',
    text: 'const record = recorded ?? (claimed && (await adopt(context, tap, claimed)));',
    becomes: 'const record = { ...cardOf([items[0]]), bot: context.bot.key, user: tap.user.id };',
  },
  verdict: {
    finding: 'wrong verdict',
    file: 'workers/reviewer/review-draft.ts',
    text: "verdict: 'unavailable', reasons: presentable(",
    becomes: "verdict: 'pass', reasons: presentable(",
  },
  notice: {
    finding: 'untold',
    file: 'workers/notifier/notice.ts',
    text: "['outbox.propose', 'awaiting_approval', 'draft'],",
    becomes: '',
  },
  'tell-first': {
    finding: 'untold',
    file: 'queues/lua/parts/deadlines.lua',
    text: "doubt.toldAt or (delivery.redelivery == 'untold' and doubt.since)",
    becomes: 'doubt.since',
  },
  pacing: {
    finding: 'too fast',
    file: 'workers/publisher/lane.ts',
    text: 'FACTS[bot.platform].chatRates(chat)',
    becomes: '[]',
  },
  'claim-token': {
    finding: 'ran twice',
    file: 'queues/tool-calls.ts',
    text: 'claimToken ?? randomUUID()',
    becomes: "'the same for every caller'",
  },
  'tool-gate': {
    finding: 'ran unapproved',
    file: 'queues/lua/parts/tool-gates.lua',
    text: "call('HGET', P .. 'gates', gate_field(item)) == 'open'",
    becomes: 'true',
  },
  'read-back': {
    finding: 'duplicate',
    file: 'workers/platforms/slack/adapter.ts',
    text: 'carries(message, post))',
    becomes: 'false)',
  },
  idempotency: {
    finding: 'duplicate',
    file: 'queues/lua/propose.lua',
    text: 'if earlier then return earlier end',
    becomes: '',
  },
  replicas: {
    finding: 'lost',
    file: 'queues/store.ts',
    text: '!address.replicas || replicated(socket)',
    becomes: 'true',
  },
  'file-hash': {
    finding: 'wrong file',
    file: 'queues/files/read.ts',
    text: "hash.digest('hex') !== file.sha256",
    becomes: 'false',
  },
  'send-time': {
    finding: 'early',
    file: 'queues/lua/parts/approval.lua',
    text: 'send_at and send_at > now and',
    becomes: 'false and',
  },
  overdue: {
    finding: 'late',
    file: 'queues/lua/parts/deadlines.lua',
    text: 'item.approval.at < send_at',
    becomes: 'false',
  },
  'late-approval': {
    finding: 'late',
    file: 'queues/lua/decisions/approve.lua',
    text: ' or check_time(item, terms)',
    becomes: '',
  },
  'whole-group': {
    finding: 'half a group',
    file: 'queues/lua/propose.lua',
    text: 'if refused then return refused end',
    becomes:
      'if refused then return index > 1 and store(args.drafts[1].item, admissions[1], 1) and refused or refused end',
  },
  'whole-decision': {
    finding: 'half a group',
    file: 'queues/lua/parts/decision.lua',
    text: 'if refused then return refused end',
    becomes: `if refused then
      local first, terms = items[1], args.decisions[1]
      if refused.item ~= first and not refusal_of(first, terms, action) then apply(first, terms, 1) save(first) end
      return refused
    end`,
  },
  'amendment-gate': {
    finding: 'unapproved change',
    file: 'queues/amendments.ts',
    text: '...claims,\n',
    becomes: "...claims, origin: platform + ':' + target,",
  },
  'webhook-retry': {
    finding: 'lost webhook',
    file: 'workers/webhooks/endpoint.ts',
    text: '(await store.now()) < queuedAt + store.windows.webhookMs',
    becomes: 'false',
  },
  recovery: {
    finding: 'stuck',
    file: 'queues/lua/parts/deadlines.lua',
    text: 'return claim_silence_time(item)',
    becomes: 'return nil',
  },
};
