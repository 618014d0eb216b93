-- KEYS: a hash of slot to amount for each bucket.
-- ARGV: five values for each: present slot, counts from, keep from, amount, limit.
-- Returns the slots charged, or nil if any charge would pass its limit.
local charged, forgotten = {}, {}
for at, key in ipairs(KEYS) do
  local slot, counts_from, keep_from, amount, limit = unpack(ARGV, at * 5 - 4, at * 5)
  local slots, total = redis.call("HGETALL", key), tonumber(amount)
  forgotten[at] = {}
  for field = 1, #slots, 2 do
    local number = tonumber(slots[field])
    if number >= tonumber(counts_from) then
      total = total + tonumber(slots[field + 1])
    elseif number < tonumber(keep_from) then
      table.insert(forgotten[at], slots[field])
    end
    if number > tonumber(slot) then
      slot = slots[field]
    end
  end
  if total > tonumber(limit) then
    return nil
  end
  charged[at] = slot
end

-- The charges come first: a server that is out of memory refuses only a script's first write.
for at, key in ipairs(KEYS) do
  redis.call("HINCRBY", key, charged[at], ARGV[at * 5 - 1])
end
for at, key in ipairs(KEYS) do
  for _, slot in ipairs(forgotten[at]) do
    redis.call("HDEL", key, slot)
  end
end
return charged
