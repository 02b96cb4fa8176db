"""Starlette, with no added middleware."""

import asyncio
import os

from api import add_table
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response

DELAY_SECONDS: float = int(os.environ["DELAY_MS"]) / 1000
DIGITS: bytes = b""
if os.environ["SCENARIO"] == "large":  # or it would count in the start-up time
    DIGITS = b"".join(b"%05d" % number for number in range(20_000))


async def hello(request: Request) -> Response:
    """Answer at once."""
    return PlainTextResponse("Hello World")


async def greet(request: Request) -> Response:
    """Greet by the name in the path."""
    return JSONResponse({"message": f"Olá {request.path_params['name']}!!!"})


async def large(request: Request) -> Response:
    """Answer with 100 KB."""
    return PlainTextResponse(DIGITS)


async def wait(request: Request) -> Response:
    """Answer after the delay."""
    if DELAY_SECONDS:
        await asyncio.sleep(DELAY_SECONDS)
    return PlainTextResponse("Hello World")


app: Starlette = Starlette()
match os.environ["SCENARIO"]:
    case "api":
        add_table(app)
    case "json":
        app.add_route("/{name}", greet)
    case "large":
        app.add_route("/large", large)
    case "delay":
        app.add_route("/rest/hello", wait)
    case _:
        app.add_route("/", hello)
