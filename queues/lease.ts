import type { Store } from './store.ts';

/** The sole right to do a named job, for as long as its holder keeps renewing it. */
export interface Lease {
  name: string;
  holder: string;
}

/** Takes or renews the lease. False while another holder has it. */
export async function takeLease(store: Store, lease: Lease, ms: number): Promise<boolean> {
  return (await store.run<{ held: boolean }>('lease', { ...lease, ms })).held;
}

export async function releaseLease(store: Store, lease: Lease): Promise<void> {
  await store.run('lease', lease);
}
