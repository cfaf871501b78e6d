// What has to be atomic in Redis. Keys, after the prefix:
//   users             a set of user ids
//   enrolled          the ids of those that a relay has added for itself, removed or not
//   channel:ID        a hash of the fields of Channel and pushResult, which expires until claimed
//   channels:USER     a set of channel ids
//   request:USER:ID   a hash of digest, expires, bytes, channels, answer and box:CHANNEL, which
//   expires
//   requests:USER     request ids, sorted by arrival
//   notice:USER:CHANNEL:ID   a hash of box and expires, which expires
//   notices:USER:CHANNEL     notice ids, sorted by arrival
import { LIMITS } from './limits.ts';

export const PREFIX = 'grantwatch:1:';

const script = (parameters: string, body: string): string => `
  local ${parameters} = unpack(ARGV)
  local call = redis.call
  local function key(...) return '${PREFIX}' .. table.concat({...}, ':') end
  ${body}`;

export const SCRIPTS = {
  enrol: script(
    'user',
    `
    local isFirstTime = call('SADD', key('enrolled'), user) == 1
    if call('SISMEMBER', key('users'), user) == 1 then return 'known' end
    if not isFirstTime then return 'removed' end
    call('SADD', key('users'), user)
    return 'added'`,
  ),

  createChannel: script(
    'id, user, claimHash, expires',
    `
    local old = call('HMGET', key('channel', id), 'user', 'claimHash')
    if old[1] then return old[1] == user and old[2] == claimHash and 'repeat' or 'conflict' end
    for _, each in ipairs(call('SMEMBERS', key('channels', user))) do
      if call('HGET', key('channel', each), 'user') ~= user then call('SREM', key('channels', user), each) end
    end
    if call('SCARD', key('channels', user)) >= ${LIMITS.channelsPerUser} then return 'too-many' end
    call('HSET', key('channel', id), 'user', user, 'claimHash', claimHash, 'expires', expires)
    call('PEXPIREAT', key('channel', id), expires)
    call('SADD', key('channels', user), id)
    return 'done'`,
  ),

  claim: script(
    'id, claimHash, tokenHash, hello',
    `
    local old = call('HMGET', key('channel', id), 'claimHash', 'tokenHash', 'hello')
    if old[1] ~= claimHash then return 'gone' end
    if old[2] then return old[2] == tokenHash and old[3] == hello and 'repeat' or 'conflict' end
    call('HSET', key('channel', id), 'tokenHash', tokenHash, 'hello', hello)
    call('HDEL', key('channel', id), 'expires')
    call('PERSIST', key('channel', id))
    return 'done'`,
  ),

  setChannelField: script(
    'id, field, value',
    `
    if call('EXISTS', key('channel', id)) == 1 then call('HSET', key('channel', id), field, value) end`,
  ),

  deleteChannel: script(
    'user, id',
    `
    if call('HGET', key('channel', id), 'user') ~= user then return end
    call('DEL', key('channel', id))
    call('SREM', key('channels', user), id)
    for _, each in ipairs(call('ZRANGE', key('requests', user), 0, -1)) do call('HDEL', key('request', user, each), 'box:' .. id) end
    for _, each in ipairs(call('ZRANGE', key('notices', user, id), 0, -1)) do call('DEL', key('notice', user, id, each)) end
    call('DEL', key('notices', user, id))`,
  ),

  channelIds: script(
    'user',
    `
    local found = {}
    for _, id in ipairs(call('SMEMBERS', key('channels', user))) do
      if call('HGET', key('channel', id), 'user') == user then found[#found + 1] = id end
    end
    return found`,
  ),

  putNotice: script(
    'user, channel, id, box, expires',
    `
    if call('HGET', key('channel', channel), 'user') ~= user then return 'gone' end
    local notice, index = key('notice', user, channel, id), key('notices', user, channel)
    call('HSET', notice, 'box', box, 'expires', expires)
    call('PEXPIREAT', notice, expires)
    call('ZADD', index, (call('ZRANGE', index, -1, -1, 'WITHSCORES')[2] or 0) + 1, id)
    call('PEXPIRE', index, math.max(call('PTTL', index), call('PTTL', notice), 1))
    for _, oldest in ipairs(call('ZRANGE', index, 0, -${LIMITS.noticesPerChannel + 1})) do
      call('DEL', key('notice', user, channel, oldest))
      call('ZREM', index, oldest)
    end
    return 'done'`,
  ),

  notices: script(
    'user, channel',
    `
    local found = {}
    for _, id in ipairs(call('ZRANGE', key('notices', user, channel), 0, -1)) do
      local notice = call('HMGET', key('notice', user, channel, id), 'box', 'expires')
      if notice[1] then found[#found + 1] = { id, unpack(notice) } end
    end
    return found`,
  ),

  deleteNotice: script(
    'user, channel, id',
    `
    call('DEL', key('notice', user, channel, id))
    call('ZREM', key('notices', user, channel), id)`,
  ),

  // The further arguments are pairs of a channel and its box.
  submit: script(
    'user, id, digest, expires, bytes, channels',
    `
    local request, index = key('request', user, id), key('requests', user)
    local old = call('HGET', request, 'digest')
    if old then return old == digest and 'repeat' or 'conflict' end
    local stored = 0
    for _, each in ipairs(call('ZRANGE', index, 0, -1)) do
      local size = call('HGET', key('request', user, each), 'bytes')
      if size then stored = stored + size else call('ZREM', index, each) end
    end
    if call('ZCARD', index) >= ${LIMITS.requestsPerUser} then return 'too-many' end
    if stored + bytes > ${LIMITS.bytesPerUser} then return 'too-large' end
    call('HSET', request, 'digest', digest, 'expires', expires, 'bytes', bytes, 'channels', channels)
    for at = 7, #ARGV, 2 do call('HSET', request, 'box:' .. ARGV[at], ARGV[at + 1]) end
    call('PEXPIREAT', request, expires)
    call('ZADD', index, (call('ZRANGE', index, -1, -1, 'WITHSCORES')[2] or 0) + 1, id)
    call('PEXPIRE', index, math.max(call('PTTL', index), call('PTTL', request), 1))
    return 'done'`,
  ),

  answer: script(
    'user, id, answer',
    `
    local request = key('request', user, id)
    local old = call('HMGET', request, 'channels', 'answer')
    if not old[1] then return 'gone' end
    if old[2] then return old[2] == answer and 'repeat' or 'conflict' end
    call('HSET', request, 'answer', answer)
    for _, channel in ipairs(cjson.decode(old[1])) do call('HDEL', request, 'box:' .. channel) end
    return 'done'`,
  ),

  withdraw: script(
    'user, id',
    `
    call('DEL', key('request', user, id))
    call('ZREM', key('requests', user), id)`,
  ),

  pending: script(
    'user, channel',
    `
    local found = {}
    for _, id in ipairs(call('ZRANGE', key('requests', user), 0, -1)) do
      local request = key('request', user, id)
      if call('HEXISTS', request, 'box:' .. channel) == 1 then found[#found + 1] = { id, unpack(call('HMGET', request, 'expires', 'bytes')) } end
    end
    return found`,
  ),
};
