"""The api scenario: a table of routes from a file."""

import json
import os
import sys

from aiohttp import web
from aiohttp.typedefs import Handler


def handler(index: int, names: list[str]) -> Handler:
    """Make the handler of one route."""

    async def answer(request: web.Request) -> web.Response:
        values = [request.match_info.get(name, "") for name in names]
        return web.Response(text=" ".join([str(index), *values]))

    return answer


def add_table(app: web.Application) -> None:
    """Register every route, or name those that are refused and exit."""
    with open(os.environ["ROUTES"], encoding="utf-8") as file:
        routes = json.load(file)
    own_head = {route["path"] for route in routes if route["method"] == "HEAD"}
    refusals = []
    for index, route in enumerate(routes):
        path, answer = route["path"], handler(index, route["params"])
        try:
            if route["method"] == "GET":
                app.router.add_get(path, answer, allow_head=path not in own_head)
            else:
                app.router.add_route(route["method"], path, answer)
        except Exception as error:
            refusals.append(f"refused {index}: {error}\n")
    if refusals:
        sys.stderr.writelines(refusals)
        sys.exit(1)
