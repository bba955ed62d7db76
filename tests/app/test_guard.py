import asyncio
import mimetypes
import socket
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from queue import SimpleQueue

import httpx
import pytest

from hushfit.app import server
from hushfit.app.uploads import Upload
from hushfit.app.workspace import Workspace
from tests.commands import invoke


@pytest.mark.parametrize("host", ["other.test:{port}", "127.0.0.1.other.test:{port}", "localhost"])
def test_another_host_name_is_refused(client, host):
    response = client.get("/projects", headers={"Host": host.format(port=client.base_url.port)})
    assert response.status_code == 403


def test_localhost_is_let_in(client):
    host = f"localhost:{client.base_url.port}"
    assert client.get("/", headers={"Host": host, "Origin": f"http://{host}"}).status_code == 200


@pytest.mark.parametrize("origin", ["http://other.test", "null", "http://127.0.0.1"])
def test_another_origin_cannot_start_a_project(client, folder, origin):
    before = set(folder.glob("*"))
    response = client.post("/projects", data={"sample": "yes"}, headers={"Origin": origin})
    assert response.status_code == 403
    assert set(folder.glob("*")) == before


def test_an_upload_past_the_limit_is_refused_unread(client):
    connection = HTTPConnection(client.base_url.host, client.base_url.port)
    connection.request("POST", "/projects", headers={"Content-Length": str(60_000_000)})
    assert connection.getresponse().status == 413
    connection.close()
    assert client.post("/projects", content=iter([b"sample=yes"])).status_code == 411


@pytest.mark.parametrize(
    ("hint", "kept"),
    [
        ("../../escape.csv", "escape.csv"),
        ("C:\\lab\\panels 2.xlsx", "panels-2.xlsx"),
        ("..", "table"),
        ("NUL.csv", "NUL-table.csv"),
        ("<b>:*?.csv", "b.csv"),
        ("x" * 300 + ".csv", "x" * 50 + ".csv"),
        ("Taken.csv", "Taken-2.csv"),
    ],
)
def test_a_file_name_is_only_a_hint(hint, kept):
    assert Upload(hint, b"").file_name(taken=["taken.csv"]) == kept


def test_an_upload_stays_in_its_own_project(client, folder, panels):
    client.post("/projects", files={"files": ("../../rubber-pu.csv", panels)})
    assert list(folder.parent.rglob("rubber-pu.csv")) == [
        folder / "rubber-pu-2/tables/rubber-pu.csv"
    ]


@pytest.mark.parametrize(
    "url",
    [
        "/projects/%2e%2e/data",
        "/projects/mortar/files/project.json",
        "/projects/rubber-pu/data",
        "/spectra/%2e%2e/mortar",
        "/docs",
    ],
)
def test_only_the_apps_own_files_are_served(client, mortar, url):
    assert client.get(url).status_code == 404


def test_pages_may_load_nothing_from_elsewhere(client):
    assert "default-src 'self'" in client.get("/").headers["content-security-policy"]


def test_a_taken_port_is_passed_over_unless_it_was_asked_for(monkeypatch, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        monkeypatch.setattr(server, "_USUAL_PORTS", [port, 0])
        with server.listen(None) as listener:
            assert listener.getsockname()[0] == "127.0.0.1"
            assert listener.getsockname()[1] != port
        result = invoke("app", "--port", port, "--folder", tmp_path)
    assert result.exit_code == 2
    assert f"Cannot use port {port}: another program has it" in result.stderr


def test_scripts_are_served_as_scripts_whatever_the_registry_calls_them(monkeypatch, tmp_path):
    mimetypes.init()
    for suffix in (".js", ".css", ".svg"):
        monkeypatch.setitem(mimetypes.types_map, suffix, "text/plain")
    app = httpx.ASGITransport(server.create_app(Workspace(tmp_path)))
    get = httpx.AsyncClient(transport=app, base_url="http://127.0.0.1:8765").get
    with ThreadPoolExecutor(1) as apart:  # The browser tests leave an event loop on this thread.
        served = apart.map(
            asyncio.run, map(get, ["/static/app.js", "/static/app.css", "/static/icon.svg"])
        )
    types = [response.headers["content-type"].split(";")[0] for response in served]
    assert types == ["text/javascript", "text/css", "image/svg+xml"]


def test_the_command_opens_the_browser_at_its_address(monkeypatch, tmp_path):
    opened = SimpleQueue()
    monkeypatch.setattr("webbrowser.open", opened.put)
    monkeypatch.setattr(server, "serve", lambda workspace, listener: listener.close())
    result = invoke("app", "--port", "0", "--folder", tmp_path)
    assert result.stdout == f"hushfit is at {opened.get(timeout=30)}\n"
