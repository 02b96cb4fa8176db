# frozen_string_literal: true

require 'json'
require 'time'

scenario = ENV.fetch('SCENARIO')
delay = Integer(ENV.fetch('DELAY_MS')) / 1000.0
large = Array.new(20_000) { |number| format('%05d', number) }.join if scenario == 'large'

# Puma sends no Date. Like servers that do, this one formats it once a second.
date = Time.now.httpdate
second = Time.now.to_i

answer = lambda do |status, type, body|
  now = Process.clock_gettime(Process::CLOCK_REALTIME, :second)
  date = Time.at(second = now).httpdate unless now == second
  [status, { 'content-type' => type, 'content-length' => body.bytesize.to_s, 'date' => date }, [body]]
end

run(lambda do |env|
  path = env['PATH_INFO']
  if scenario == 'hello' && path == '/'
    answer.call(200, 'text/plain', 'Hello World')
  elsif scenario == 'json' && path.match?(%r{\A/[^/]+\z})
    answer.call(200, 'application/json', JSON.generate({ message: "Olá #{path[1..]}!!!" }))
  elsif scenario == 'delay' && path == '/rest/hello'
    sleep delay if delay.positive?
    answer.call(200, 'text/plain', 'Hello World')
  elsif large && path == '/large'
    answer.call(200, 'text/plain', large)
  else
    answer.call(404, 'text/plain', '')
  end
end)
