## Nim's asynchttpserver, with no router. It has one thread; built with
## -d:prefork, it has a process for each worker.
import std/[asyncdispatch, asynchttpserver, asyncnet, importutils, json, nativesockets]
import std/[net, os, sequtils, strutils, times]

const prefork = defined(prefork)

let
  scenario: string = getEnv("SCENARIO")
  delayMs: int = parseInt(getEnv("DELAY_MS"))
  large: string = if scenario == "large": toSeq(0 ..< 20_000).mapIt(intToStr(it, 5)).join else: ""

# The server sends no Date. Like servers that do, this one formats it once a second.
var
  date: string
  dateSecond: int64

proc answer(request: Request, code: HttpCode, kind, body: string): Future[void] =
  let now = getTime()
  if now.toUnix != dateSecond:
    dateSecond = now.toUnix
    date = now.utc.format("ddd, dd MMM yyyy HH:mm:ss 'GMT'")
  request.respond(code, body, newHttpHeaders({"Content-Type": kind, "Date": date}))

proc handle(request: Request): Future[void] {.async, gcsafe.} =
  # Globals are safe, since each process has one thread.
  {.cast(gcsafe).}:
    let path = request.url.path
    if scenario == "hello" and path == "/":
      await request.answer(Http200, "text/plain", "Hello World")
    elif scenario == "json" and path.len > 1 and path.rfind('/') == 0:
      let greeting = %*{"message": "Olá " & path[1 .. ^1] & "!!!"}
      await request.answer(Http200, "application/json", $greeting)
    elif scenario == "delay" and path == "/rest/hello":
      if delayMs > 0:
        await sleepAsync(delayMs)
      await request.answer(Http200, "text/plain", "Hello World")
    elif scenario == "large" and path == "/large":
      await request.answer(Http200, "text/plain", large)
    else:
      await request.answer(Http404, "text/plain", "")

when prefork:
  from std/posix import Pid, SIGTERM, exitnow, fork, kill, signal

  var children: seq[Pid]

  proc stop(number: cint) {.noconv.} =
    for child in children:
      discard kill(child, number)
    exitnow(0)

  # This process is the first worker.
  for _ in 2 .. parseInt(getEnv("WORKERS")):
    let child = fork()
    if child < 0:
      raiseOSError(osLastError())
    if child == 0:
      children = @[]
      break
    children.add child
  signal(SIGTERM, stop)

let
  host: string = getEnv("HOST")
  server: AsyncHttpServer = newAsyncHttpServer(reusePort = prefork)
  serving: Future[void] = server.serve(
    Port(parseInt(getEnv("PORT"))), handle, host, domain = if ':' in host: AF_INET6 else: AF_INET)

# The server has no option for TCP_NODELAY. Connections inherit it from the listening socket.
privateAccess(AsyncHttpServer)
server.socket.setSockOpt(OptNoDelay, true, level = IPPROTO_TCP.toInt)
waitFor serving
