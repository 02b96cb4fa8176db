"""Flask, with no extensions and no route for static files."""

import os
import time

from api import add_table
from flask import Flask, Response
from service import add_service

DELAY_SECONDS: float = int(os.environ["DELAY_MS"]) / 1000
DIGITS: bytes = b""
if os.environ["SCENARIO"] == "large":  # or it would count in the start-up time
    DIGITS = b"".join(b"%05d" % number for number in range(20_000))


def hello() -> Response:
    """Answer at once."""
    return Response("Hello World", mimetype="text/plain")


def greet(name: str) -> dict[str, str]:
    """Greet by the name in the path."""
    return {"message": f"Olá {name}!!!"}


def large() -> Response:
    """Answer with 100 KB."""
    return Response(DIGITS, mimetype="text/plain")


def wait() -> Response:
    """Answer after the delay, which holds a thread."""
    if DELAY_SECONDS:
        time.sleep(DELAY_SECONDS)
    return hello()


app: Flask = Flask(__name__, static_folder=None)
match os.environ["SCENARIO"]:
    case "api":
        add_table(app)
    case "json":
        app.add_url_rule("/<name>", view_func=greet)
    case "service":
        add_service(app)
    case "large":
        app.add_url_rule("/large", view_func=large)
    case "delay":
        app.add_url_rule("/rest/hello", view_func=wait)
    case _:
        app.add_url_rule("/", view_func=hello)
