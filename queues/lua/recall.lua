-- @include idempotency
-- Looks up an Idempotency-Key without storing anything.
-- result   item, a refusal (key_reused, pruned), or neither
return recall() or {}
