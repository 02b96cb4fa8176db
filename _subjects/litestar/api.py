"""The api scenario: a table of routes from a file."""

import json
import os
import sys
from collections.abc import Awaitable, Callable
from inspect import Parameter, Signature
from typing import Annotated

from litestar import Litestar
from litestar.handlers import HTTPRouteHandler
from litestar.params import PathParameter
from uvicorn.config import STARTUP_FAILURE


def endpoint(index: int, names: list[str]) -> Callable[..., Awaitable[str]]:
    """Make a function that declares each parameter, so that Litestar binds them."""
    # An alias lets a parameter have a name that Python reserves, such as "from".
    declared = {
        f"p{i}": Annotated[str, PathParameter(name=n)] for i, n in enumerate(names)
    }

    async def answer(**values: str) -> str:
        return " ".join([str(index), *[values[key] for key in declared]])

    answer.__annotations__ = {**declared, "return": str}
    answer.__signature__ = Signature(  # type: ignore[attr-defined]
        [Parameter(key, Parameter.KEYWORD_ONLY) for key in declared],
        return_annotation=str,
    )
    return answer


def add_table(app: Litestar) -> None:
    """Register every route, or name those that are refused and exit."""
    with open(os.environ["ROUTES"], encoding="utf-8") as file:
        routes = json.load(file)
    refusals = []
    # OPTIONS goes first, since Litestar adds its own to a path that has none yet.
    for index, route in sorted(
        enumerate(routes), key=lambda r: r[1]["method"] != "OPTIONS"
    ):
        accepted = list(app.routes)
        try:
            handler = HTTPRouteHandler(
                route["path"], http_method=route["method"], status_code=200
            )
            app.register(handler(endpoint(index, route["params"])))
        except Exception as error:
            refusals.append(f"refused {index}: {error}\n")
            app.routes = accepted  # or the next route on this path would be refused too
    if refusals:
        sys.stderr.writelines(refusals)
        sys.exit(STARTUP_FAILURE)  # after any other, Uvicorn starts a new worker
