"""The api scenario: a table of routes from a file."""

import json
import os
import sys
from collections.abc import Callable

from flask import Flask, Response
from werkzeug.routing import BaseConverter, Map


class Matching(BaseConverter):
    """A converter, which is how Flask takes a constraint."""

    weight = 50  # tried before a plain parameter, as int is

    def __init__(self, url_map: Map, pattern: str) -> None:
        super().__init__(url_map)
        self.regex = f"(?:{pattern})"


def view(index: int, names: list[str]) -> Callable[..., Response]:
    """Make the view of one route."""

    def answer(**values: str) -> Response:
        words = [str(index), *[values.get(name, "") for name in names]]
        return Response(" ".join(words), mimetype="text/plain")

    return answer


def add_table(app: Flask) -> None:
    """Register every route, or name those that are refused and exit."""
    with open(os.environ["ROUTES"], encoding="utf-8") as file:
        routes = json.load(file)
    app.url_map.converters["matching"] = Matching
    own_options = {route["path"] for route in routes if route["method"] == "OPTIONS"}
    refusals = []
    for index, route in enumerate(routes):
        try:
            app.add_url_rule(
                route["path"],
                f"route{index}",
                view(index, route["params"]),
                methods=[route["method"]],
                provide_automatic_options=False
                if route["path"] in own_options
                else None,
            )
        except Exception as error:
            refusals.append(f"refused {index}: {error}\n")
    if refusals:
        sys.stderr.writelines(refusals)
        sys.exit(1)
