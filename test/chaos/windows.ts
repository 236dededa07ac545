/** The waits, scaled down. Expiry keeps its real length, so nothing may expire during a run. */
export const SCALED = {
  heartbeatMs: 250,
  hostLiveMs: 1000,
  hostGoneMs: 2000,
  platformCallMs: 1500,
  reviewMs: 1500,
  silenceMs: 3500,
  overdueMs: 3000,
  directWaitMs: 100,
  reconcileMs: 200,
  rewakeMs: 1000,
  firstBackoffMs: 50,
  longestBackoffMs: 400,
  jobLockMs: 2000,
  configSettleMs: 500,
};

/** The gateways pace their posts and cards this many times faster than the platforms allow. */
export const PACE_FACTOR = 20;
