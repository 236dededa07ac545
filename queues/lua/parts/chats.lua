-- @include action
-- Notes which chats a publisher should ask its platform about. See queues/chats.ts and aliases.ts.
local MOST_TO_LOOK_UP = 1000

-- While any @name has no known chat, a publisher looks a chat up before its first post, in case the name is that chat's.
local function note_alias(target)
  if target:find('^telegram:@') then call('SADD', P .. 'unlinked-aliases', target) end
end

-- 'found' or 'failed', if it was lately.
local function last_look_up(item)
  return call('GET', P .. 'chat-looked-up:' .. target_of(item))
end

local function request_look_up(item)
  note_alias(target_of(item))
  if not HAS_TITLES[item.action.platform or ''] or last_look_up(item) then return end
  local key = P .. 'chats-to-look-up:' .. item.action.bot
  if call('SCARD', key) < MOST_TO_LOOK_UP then call('SADD', key, target_of(item)) end
end

-- Whether earlier posts to the item's chat may be queued under an @name: one whose chat is not known yet, or one of the
-- chat's own, under which a post was stored or approved while the name's items were being moved.
local function may_have_unlinked_alias(item)
  local target = target_of(item)
  if target:sub(1, 10) ~= 'telegram:-' then return false end
  for _, alias in ipairs(call('SMEMBERS', P .. 'aliases-of:' .. target)) do
    if call('EXISTS', P .. 'lane:' .. item.action.bot .. ':' .. alias:match('@.*')) == 1 then return true end
  end
  return call('EXISTS', P .. 'unlinked-aliases') == 1 and last_look_up(item) ~= 'found'
end
