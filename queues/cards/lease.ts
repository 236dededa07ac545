import type { Store } from '../store.ts';

/** Takes or renews the right to poll a bot. False while another holds it. */
export async function takeLease(store: Store, account: string, holder: string, ms: number): Promise<boolean> {
  return (await store.run<{ held: boolean }>('cards/lease', { account, holder, ms })).held;
}

export async function releaseLease(store: Store, account: string, holder: string): Promise<void> {
  await store.run('cards/lease', { account, holder });
}
