-- A handler for each scenario; start.sh routes to them.
local cjson = require("cjson")

local delay_seconds = tonumber(os.getenv("DELAY_MS")) / 1000

local numbers = {}
for number = 0, 19999 do
    numbers[#numbers + 1] = string.format("%05d", number)
end
local digits = table.concat(numbers)

local app = {}

---@param body string
local function answer(body)
    -- Without a length, the answer would be chunked.
    ngx.header.content_length = #body
    ngx.print(body)
end

function app.hello()
    answer("Hello World")
end

function app.large()
    answer(digits)
end

function app.json()
    ngx.header.content_type = "application/json"
    answer(cjson.encode({ message = "Olá " .. ngx.var.uri:sub(2) .. "!!!" }))
end

function app.delay()
    if delay_seconds > 0 then
        ngx.sleep(delay_seconds)
    end
    app.hello()
end

return app
