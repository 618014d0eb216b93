-- KEYS: a hash of slot to amount for each bucket.
-- ARGV: two values for each: slot, change.
for at, key in ipairs(KEYS) do
  local slot, change = ARGV[at * 2 - 1], ARGV[at * 2]
  if redis.call("HEXISTS", key, slot) == 1 and redis.call("HINCRBY", key, slot, change) < 0 then
    redis.call("HSET", key, slot, 0)
  end
end
