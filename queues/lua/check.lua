-- @include rejections
-- @include trust
-- What the store knows that bears on a draft. Stores nothing.
-- args     item
-- result   rejection, trusted
return { rejection = recent_rejection(args.item.contentHash), trusted = is_trusted(args.item) }
