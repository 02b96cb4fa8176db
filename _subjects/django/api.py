"""The api scenario: a table of routes from a file."""

import functools
import json
import os
import re
import sys
from collections import defaultdict
from collections.abc import Callable

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.urls import URLPattern, path, register_converter
from django.urls.converters import StringConverter
from django.views import View

Handler = Callable[..., HttpResponseBase]


@functools.cache
def converter_for(pattern: str) -> str:
    """Register a converter, which is how Django takes a constraint."""
    name = f"matching_{pattern.encode().hex()}"
    register_converter(type(name, (StringConverter,), {"regex": pattern}), name)
    return name


def with_converters(route: str) -> str:
    """Put a converter's name in the place of each constraint."""
    return re.sub(r"<{(.+?)}:", lambda m: f"<{converter_for(m[1])}:", route)


def handler(index: int, names: list[str]) -> Handler:
    """Make the handler of one route."""

    def answer(request: HttpRequest, /, **values: str) -> HttpResponse:
        words = [str(index), *[values.get(name, "") for name in names]]
        return HttpResponse(" ".join(words), content_type="text/plain")

    return answer


def view(handlers: dict[str, Handler]) -> Handler:
    """Make the view of one path: Django leaves the method to a class-based view."""
    if "*" in handlers:
        return handlers["*"]
    methods = {method: staticmethod(each) for method, each in handlers.items()}
    names = list(dict.fromkeys([*View.http_method_names, *methods]))
    view_class: type[View] = type("Resource", (View,), methods)
    return view_class.as_view(http_method_names=names)


def table_patterns() -> list[URLPattern]:
    """Make a pattern of every path, or name the routes that are refused and exit."""
    with open(os.environ["ROUTES"], encoding="utf-8") as file:
        routes = json.load(file)
    paths: dict[str, dict[str, Handler]] = defaultdict(dict)
    refusals = []
    for index, route in enumerate(routes):
        try:
            pattern = with_converters(route["path"].removeprefix("/"))
            answer = handler(index, route["params"])
            # Django compiles a pattern only when a request first needs it.
            _ = path(pattern, answer).pattern.regex
            paths[pattern][route["method"].lower()] = answer
        except Exception as error:
            refusals.append(f"refused {index}: {error}\n")
    if refusals:
        sys.stderr.writelines(refusals)
        sys.exit(1)
    return [path(pattern, view(handlers)) for pattern, handlers in paths.items()]
