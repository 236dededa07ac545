/** The waits, scaled down. Expiry keeps its real length, so nothing may expire during a run. */
export const SCALED = {
  heartbeatMs: 250,
  hostLiveMs: 1000,
  hostGoneMs: 2000,
  platformCallMs: 1500,
  silenceMs: 3500,
  directWaitMs: 100,
  reconcileMs: 200,
  owedMs: 1000,
  firstBackoffMs: 50,
  longestBackoffMs: 400,
  jobLockMs: 2000,
  configSettleMs: 500,
};
