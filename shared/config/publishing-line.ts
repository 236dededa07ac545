import type { OutboundPolicy } from './config.ts';

/** The text after `Publishing: `. A personality with no folder has no policy, and is gated everywhere. */
export function publishingLine(policy: OutboundPolicy | undefined): string {
  if (policy && policy.approval !== 'on') return 'not gated — send_message goes out as soon as the agent calls it';
  const promotion = policy?.autoPromoteAfter ? `, promotes after ${policy.autoPromoteAfter} approved in a row` : '';
  const clauses = [
    `approval required on ${policy?.channels?.join(', ') ?? 'every platform'}`,
    policy?.quorum &&
      `approvals: ${policy.quorum.approvals}${policy.quorum.required ? `, including ${policy.quorum.required.join(', ')}` : ''}`,
    policy?.gateOwnChat && "the turn's own chat too",
    policy?.reviewer && `reviewer: ${policy.reviewer}`,
    policy?.trustLadder && `trust ladder: on${promotion}`,
    'not covered: MCP tools, a2a_send',
  ];
  return clauses.filter(Boolean).join(' · ');
}
