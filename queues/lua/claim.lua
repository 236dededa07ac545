-- @include claim
-- Claims the head of a lane.
return claim_next()
