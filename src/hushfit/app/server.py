"""The application, and serving it to this computer alone."""

import asyncio
import errno
import mimetypes
import socket

import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from threadpoolctl import threadpool_limits

from hushfit.app.guard import Guard
from hushfit.app.naming import as_label
from hushfit.app.pages import problem
from hushfit.app.routes import (
    calculator,
    data,
    plan,
    predictions,
    projects,
    recipes,
    results,
    spectra,
)
from hushfit.app.workspace import Workspace
from hushfit.errors import HushfitError, Parameter
from hushfit.report.page import STYLESHEET

_USUAL_PORTS = range(8765, 8800)
_STATIC_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


def create_app(workspace: Workspace) -> FastAPI:
    # FastAPI's own pages need a network, and the environment could switch its telemetry on.
    app = FastAPI(openapi_url=None, telemetry={"auto_configure": False})
    app.state.workspace = workspace
    app.add_middleware(Guard)
    for routes in (calculator, projects, data, results, predictions, recipes, plan, spectra):
        app.include_router(routes.router)
    # Python takes these from Windows' registry, where other programs may have made them plain text.
    for suffix, media_type in _STATIC_TYPES.items():
        mimetypes.add_type(media_type, suffix)
    app.mount("/static", StaticFiles(packages=[("hushfit.app", "static")]))

    @app.get("/report.css")
    def shared_stylesheet() -> Response:
        return Response(STYLESHEET, media_type="text/css")

    @app.exception_handler(HushfitError)
    def explain_fault(request: Request, error: HushfitError) -> Response:
        return problem(error.worded(as_label), 400)

    @app.exception_handler(HTTPException)
    def explain_refusal(request: Request, error: HTTPException) -> Response:
        lost = "There is no such page. Its folder may have been moved or renamed."
        return problem(lost if error.status_code == 404 else error.detail, error.status_code)

    @app.exception_handler(Exception)
    def explain_failure(request: Request, error: Exception) -> Response:
        return problem("hushfit itself failed. The terminal that runs it shows the details.", 500)

    return app


def listen(port: int | None) -> socket.socket:
    """A socket on the loopback address. Without a `port`, it has the first free usual one."""
    for candidate in _USUAL_PORTS if port is None else [port]:
        try:
            listener = socket.create_server(("127.0.0.1", candidate))
        except OSError as error:
            is_busy = error.errno == errno.EADDRINUSE
            reason = "another program has it" if is_busy else "the system does not allow it"
        else:
            # Otherwise a page's body can wait 40 ms for its headers to be acknowledged.
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            return listener
    raise HushfitError(
        f"Cannot use port {candidate}: {reason}. Give ", Parameter("port"), " another number."
    )


def serve(workspace: Workspace, listener: socket.socket) -> None:
    """Answer requests until interrupted."""
    config = uvicorn.Config(
        create_app(workspace), log_level="warning", proxy_headers=False, timeout_graceful_shutdown=2
    )
    # Windows' own event loop stops listening if a browser drops a connection as it is accepted.
    runner = asyncio.Runner(loop_factory=asyncio.SelectorEventLoop)
    # The calculator's matrices are small, and threads would only wait for a core that a fit has.
    with runner, threadpool_limits(1):
        runner.run(uvicorn.Server(config).serve(sockets=[listener]))
