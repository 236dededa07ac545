export const STORE_FORMAT = 2;

/** Why this build cannot use a store in that format. A format between two whole numbers is a migration under way. */
export function formatProblem(format: string): string {
  const fix =
    Number(format) > STORE_FORMAT ? 'Upgrade ethos-outbox on this host' : 'Restart this host, which upgrades the store';
  return `it is in format ${format}, and this build works with ${STORE_FORMAT}. ${fix}`;
}
