"""aiohttp, with no middleware."""

import asyncio
import os

from aiohttp import web
from api import add_table

DELAY_SECONDS: float = int(os.environ["DELAY_MS"]) / 1000
DIGITS: bytes = b""
if os.environ["SCENARIO"] == "large":  # or it would count in the start-up time
    DIGITS = b"".join(b"%05d" % number for number in range(20_000))


async def hello(request: web.Request) -> web.Response:
    """Answer at once."""
    return web.Response(text="Hello World")


async def greet(request: web.Request) -> web.Response:
    """Greet by the name in the path."""
    return web.json_response({"message": f"Olá {request.match_info['name']}!!!"})


async def large(request: web.Request) -> web.Response:
    """Answer with 100 KB."""
    return web.Response(body=DIGITS, content_type="text/plain")


async def wait(request: web.Request) -> web.Response:
    """Answer after the delay."""
    if DELAY_SECONDS:
        await asyncio.sleep(DELAY_SECONDS)
    return web.Response(text="Hello World")


app: web.Application = web.Application()
match os.environ["SCENARIO"]:
    case "api":
        add_table(app)
    case "json":
        app.router.add_get("/{name}", greet)
    case "large":
        app.router.add_get("/large", large)
    case "delay":
        app.router.add_get("/rest/hello", wait)
    case _:
        app.router.add_get("/", hello)
