-- Follows definitions of `messages`, the encoded requests, `window`, in seconds, and `pause`.
--
-- wrk never counts a request that gets no answer. So after the window each
-- connection says that it has finished, and sends no more. One that stays silent hangs.

local ffi = require("ffi")
ffi.cdef("int clock_gettime(int clock, long *seconds_and_nanos);")
local reading = ffi.new("long[2]")

local function now()
  ffi.C.clock_gettime(0, reading)
  return tonumber(reading[0]) + tonumber(reading[1]) / 1e9
end

local at, ends = 0, nil

function init()
  ends = now() + window
end

function request()
  if now() >= ends then
    io.write("finished\n")
    io.flush()
    return pause
  end
  at = at % #messages + 1
  return messages[at]
end

function done(summary, latency)
  local errors = summary.errors
  local points = {}
  local function add(percent, micros)
    points[#points + 1] = string.format('{"percent":%.4f,"micros":%d}', percent, micros)
  end
  if summary.requests > 0 then
    for percent = 1, 98 do add(percent, latency:percentile(percent)) end
    for tenths = 990, 999 do add(tenths / 10, latency:percentile(tenths / 10)) end
    add(99.99, latency:percentile(99.99))
    add(100, latency.max)
  end
  io.write(string.format(
    '\nroutebench:{"micros":%d,"answers":%d,"bytes":%d,"status":%d,"late":%d,"socket":%d,"fastest":%d,"latency":[%s]}\n',
    summary.duration, summary.requests, summary.bytes, errors.status, errors.timeout,
    errors.connect + errors.read + errors.write, summary.requests > 0 and latency.min or 0, table.concat(points, ",")))
end
