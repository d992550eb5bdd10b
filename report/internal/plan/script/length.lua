local call = redis.call

local function length(key, kind)
  local commands = {string = 'STRLEN', list = 'LLEN', set = 'SCARD', zset = 'ZCARD',
    hash = 'HLEN', stream = 'XLEN', array = 'ARCOUNT'}
  return commands[kind] and call(commands[kind], key) or 1
end
