"""The api scenario: a table of routes from a file."""

import functools
import json
import os
import re
import sys
from collections.abc import Awaitable, Callable

from starlette.applications import Starlette
from starlette.convertors import StringConvertor, register_url_convertor
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from uvicorn.config import STARTUP_FAILURE


@functools.cache
def convertor_for(pattern: str) -> str:
    """Register a convertor, which is how Starlette takes a constraint."""
    name = f"matching_{pattern.encode().hex()}"
    convertor = type(name, (StringConvertor,), {"regex": f"(?:{pattern})"})
    register_url_convertor(name, convertor())
    return name


def with_convertors(path: str) -> str:
    """Put a convertor's name in the place of each constraint."""
    return re.sub(r":<([^<>]+)>}", lambda m: f":{convertor_for(m[1])}}}", path)


def endpoint(index: int, names: list[str]) -> Callable[[Request], Awaitable[Response]]:
    """Make the endpoint of one route."""

    async def answer(request: Request) -> Response:
        values = [request.path_params.get(name, "") for name in names]
        return PlainTextResponse(" ".join([str(index), *values]))

    return answer


def add_table(app: Starlette) -> None:
    """Register every route, or name those that are refused and exit."""
    with open(os.environ["ROUTES"], encoding="utf-8") as file:
        routes = json.load(file)
    refusals = []
    for index, route in enumerate(routes):
        try:
            path = with_convertors(route["path"])
            app.add_route(path, endpoint(index, route["params"]), [route["method"]])
        except Exception as error:
            refusals.append(f"refused {index}: {error}\n")
    if refusals:
        sys.stderr.writelines(refusals)
        sys.exit(STARTUP_FAILURE)  # after any other, Uvicorn starts a new worker
