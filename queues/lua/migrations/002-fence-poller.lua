-- @include fence
-- Fences one more key, in a store that was upgraded from format 1.
-- args     name
even_when_full()
if is_fence('audit') and not is_fence(args.name) then fence(args.name) end
return {}
