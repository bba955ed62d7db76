"""Letting in only the app's own pages, in a browser on this computer."""

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from hushfit.app.pages import problem
from hushfit.limits import MAX_FILE_BYTES

_MOST_BYTES = MAX_FILE_BYTES + 100_000  # The form's other fields travel with the file.
_HEADERS = {
    # Formulas and figures carry their styles inline.
    "Content-Security-Policy": (
        "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; "
        "object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'self'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}


class Guard:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        refusal = _refusal(Headers(scope=scope), scope) if scope["type"] == "http" else None
        await (refusal or self.app)(scope, receive, send_with_headers)


def _refusal(headers: Headers, scope: Scope) -> Response | None:
    port, host = scope["server"][1], headers.get("host", "")
    # Another name that points here is a site that wants to read the answers.
    if (host if ":" in host else f"{host}:80") not in (f"127.0.0.1:{port}", f"localhost:{port}"):
        return PlainTextResponse(f"hushfit answers only at http://127.0.0.1:{port}/", 403)
    if headers.get("origin", f"http://{host}") != f"http://{host}":
        return PlainTextResponse("hushfit answers only its own pages.", 403)
    if "transfer-encoding" in headers:
        return PlainTextResponse("An upload must state its length.", 411)
    if int(headers.get("content-length", 0)) > _MOST_BYTES:
        return problem(f"That is over the limit of {MAX_FILE_BYTES // 10**6} MB at a time.", 413)
    return None
