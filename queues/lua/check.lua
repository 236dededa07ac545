-- @include admission
-- args     item, mayBeTrusted, and those of an admission
-- result   rejection, or the rule under which the draft would be stored and the item that it would repeat
return admission_of(args.item, args.mayBeTrusted)
