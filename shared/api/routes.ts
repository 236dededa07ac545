// Every operation of the outbox, and who may call it. The HTTP server, the client and the store's permission check
// are all driven by this table. It stays free of zod so that the client and the CLI start quickly.
import { OutboxError } from '../errors.ts';
import { ITEM_ROLES, KEY_ROLES, type KeyRole, type Principal } from '../principal.ts';

export const API_PREFIX = '/api/v1';
/** An intake address is this, and then its secret. */
export const INTAKE_PATH = '/intake';

export interface Route {
  method: 'GET' | 'POST';
  /** Under `API_PREFIX`. `:id` is filled from the input; the rest of it is the query or the JSON body. */
  path: string;
  roles: readonly KeyRole[];
  summary: string;
}

const PRODUCERS = ['agent', 'host'] as const;
const PEOPLE = ['approver', 'admin'] as const;
const ADMINS = ['admin'] as const;

const get = (path: string, roles: Route['roles'], summary: string): Route => ({ method: 'GET', path, roles, summary });
const post = (path: string, roles: Route['roles'], summary: string): Route => ({
  method: 'POST',
  path,
  roles,
  summary,
});

export const ROUTES = {
  propose: post('/messages', PRODUCERS, 'Propose a message'),
  check: post('/check', PRODUCERS, 'Say what a send would do, without doing it'),
  destinations: get('/destinations', ITEM_ROLES, 'List where this key may post'),
  upload: post('/files', ITEM_ROLES, 'Upload a file, to attach to drafts'),
  download: get('/files/:id', ITEM_ROLES, "Read a file's bytes"),
  proposeToolCall: post('/tool-calls', PRODUCERS, 'Propose a tool call'),
  revise: post('/approvals/:id/revise', PRODUCERS, 'Answer a request for changes with a new revision'),
  amend: post('/approvals/:id/amend', [...PRODUCERS, ...PEOPLE], 'Propose to correct or unsend a sent post'),
  cancel: post('/approvals/:id/cancel', PRODUCERS, 'Take back a draft that has not been claimed'),
  events: get('/events', ITEM_ROLES, 'Read outcomes since a cursor, or wait for the next'),
  claim: post('/approvals/:id/claim', PRODUCERS, "Take a tool call's approval, once"),
  result: post('/approvals/:id/result', PRODUCERS, 'Report that a claimed tool call ran'),
  list: get('/approvals', ITEM_ROLES, 'List items: waiting ones first, then newest first'),
  show: get('/approvals/:id', ITEM_ROLES, 'Read an item, or wait for its decision'),
  history: get('/approvals/:id/history', PEOPLE, "Read an item's revisions and decisions"),
  deciders: get('/approvals/:id/deciders', PEOPLE, 'Name the people who may decide on an item'),
  decide: post('/approvals/:id/decide', PEOPLE, 'Approve, reject, hold or request a change'),
  decideSeveral: post('/approvals/decide', PEOPLE, 'Take one decision on several items, or on none'),
  editSeveral: post('/approvals/edit', PEOPLE, 'Make one edit to several items, or to none'),
  compose: post('/drafts', PEOPLE, 'Write a draft as a personality; it takes the ordinary path'),
  previewDraft: post('/drafts/preview', PEOPLE, 'Render a draft for each destination without storing it'),
  rejectAll: post('/approvals/reject-all', PEOPLE, 'Reject all that a personality has waiting'),
  edit: post('/approvals/:id/edit', PEOPLE, 'Write a new revision; any approval is void'),
  preview: post('/approvals/:id/preview', PEOPLE, 'Render an edit without storing it'),
  revoke: post('/approvals/:id/revoke', PEOPLE, 'Withdraw an approval that is not yet claimed'),
  retry: post('/approvals/:id/retry', PEOPLE, 'Approve a failed item again'),
  resolve: post('/approvals/:id/resolve', PEOPLE, 'Settle an unconfirmed item'),
  incident: post(
    '/approvals/:id/incident',
    PEOPLE,
    "Pause an item's route, tell the owner, and get its redacted record",
  ),
  audit: get('/audit', PEOPLE, 'Read the audit log, newest first'),
  auditChain: get('/audit/chain', PEOPLE, 'Read the audit log with its seals, oldest first'),
  status: get('/status', [...PEOPLE, 'monitor'], 'Hosts, bots, backlog and pauses'),
  activity: get('/activity', PEOPLE, 'The last day by hour, outcomes by bot, and latencies'),
  pause: post('/pause', PEOPLE, 'Stop publishing, fleet-wide; an approver can pause a personality'),
  resume: post('/resume', PEOPLE, 'Lift a pause'),
  trust: get('/trust', ITEM_ROLES, 'List trusted scopes'),
  revokeTrust: post('/trust/revoke', ITEM_ROLES, 'Put a scope back behind approval'),
  gates: get('/gates', PEOPLE, 'List the tools seen, and whether each is gated'),
  setGate: post('/gates', ADMINS, 'Gate or ungate a tool for a personality'),
  registerTools: post('/gates/tools', PRODUCERS, 'List tools as gated before their first call'),
  rules: get('/gates/rules', PEOPLE, "List the rules on tools' arguments"),
  addRule: post('/gates/rules', ADMINS, "Allow or deny a tool's calls by their arguments"),
  previewRule: post('/gates/rules/preview', ADMINS, 'Say which recent calls a condition matches'),
  removeRule: post('/gates/rules/remove', ADMINS, 'Remove a rule'),
  keys: get('/keys', ADMINS, 'List keys'),
  createKey: post('/keys', ADMINS, 'Create a key; it is shown once'),
  revokeKey: post('/keys/revoke', ADMINS, 'Revoke a key on every host'),
  intakes: get('/intakes', ADMINS, 'List intake addresses'),
  createIntake: post('/intakes', ADMINS, 'Create an incoming-webhook address; its path is shown once'),
  revokeIntake: post('/intakes/revoke', ADMINS, 'Revoke an intake address on every host'),
  people: get('/people', ADMINS, 'List everyone who can decide'),
  setPerson: post('/people', ADMINS, 'Add a person, or change one'),
  removePerson: post('/people/remove', ADMINS, 'Remove a person, with their keys and their unused votes'),
  whoami: get('/whoami', KEY_ROLES, "The key's name, role and personalities"),
} as const;

export type Operation = keyof typeof ROUTES;

export function requirePermission({ role }: Principal, operation: Operation): void {
  const { roles, summary } = ROUTES[operation];
  if (roles.includes(role)) return;
  throw new OutboxError(
    'FORBIDDEN',
    `"${summary}" needs a key with the role ${roles.join(' or ')}; this one's is ${role}.`,
  );
}

/** The operations whose `content` travels as the body itself, with no JSON around it. */
export function carriesBytes(operation: Operation): operation is 'upload' | 'download' {
  return operation === 'upload' || operation === 'download';
}
