-- Lists tools as gated, so that an admin can unlock them before their first call. A tool that is listed stays as it is.
-- args     personality, tools
for _, tool in ipairs(args.tools) do call('HSETNX', P .. 'gates', args.personality .. '|' .. tool, 'gated') end
return {}
