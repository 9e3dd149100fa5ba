import asyncio
import logging
import socket

import aiohttp
import pytest
from aiohttp import web
from aiohttp.test_utils import make_mocked_request

from heed.console.door import Door
from heed.console.server import MOST_VIEWERS, serve
from heed.errors import InputError
from served import Witness, in_a_loop, served


async def refusal(console, **options):
    with pytest.raises(aiohttp.WSServerHandshakeError) as refused:
        await console.socket(**options)
    return refused.value.status


@in_a_loop
async def test_it_listens_on_loopback_unless_told_otherwise(monkeypatch):
    made, create = [], socket.create_server
    monkeypatch.setattr(
        socket, "create_server", lambda *a, **k: made.append(create(*a, **k)) or made[-1]
    )
    async with served(Witness()):
        assert [each.getsockname()[0] for each in made] == ["127.0.0.1"]


@in_a_loop
async def test_the_page_and_the_socket_need_the_token():
    async with served(Witness()) as console, served(Witness()) as other:
        assert await console.status() == 200
        token = console.url.query["token"]
        assert len(token) >= 32
        for wrong in (None, "", token[:-1], f"{token}x", "é", other.url.query["token"]):
            console.url = console.url.with_query(None if wrong is None else {"token": wrong})
            assert await console.status() == 403
            assert await refusal(console) == 403


@pytest.mark.parametrize(("life", "first"), [(60, 200), (0, 403)])
@in_a_loop
async def test_a_ticket_opens_the_page_once_and_only_soon(monkeypatch, life, first):
    monkeypatch.setattr("heed.console.door.TICKET_LIFE", life)
    async with served(Witness(), ticket="right") as console:
        shown = ["", "wrong", "right", "right", ""]
        answers = [await console.status(console.url.with_query(ticket=each)) for each in shown]
    assert answers == [403, 403, first, 403, 403]


@in_a_loop
async def test_another_sites_page_is_refused_even_with_the_token():
    async with served(Witness()) as console:
        port = console.url.port
        await console.socket(origin=f"http://127.0.0.1:{port}")
        for origin in ("http://other.example", "null", f"http://127.0.0.1:{port + 1}"):
            assert await refusal(console, origin=origin) == 403
        rebound = {"Host": f"other.example:{port}", "Origin": f"http://other.example:{port}"}
        assert await refusal(console, headers=rebound) == 403
        assert await console.status(**rebound) == 403
        assert await console.status(console.url.with_path("/static/dom.js"), **rebound) == 403
        assert await console.status(Host="localhost:9000") == 200, "as through a tunnel"


@pytest.mark.parametrize(
    ("bound", "host", "welcome"),
    [
        ("0.0.0.0", "192.0.2.7:8642", True),
        ("0.0.0.0", f"{socket.gethostname()}:8642", True),
        ("0.0.0.0", "other.example:8642", False),
        ("0.0.0.0", "127.0.0.1.other.example", False),
        ("0.0.0.0", "[", False),
        ("0.0.0.0", "", False),
        ("127.0.0.1", "192.0.2.7:8642", False),
        ("::1", "[::1]:8642", True),
    ],
)
def test_only_its_own_names_are_answered_wherever_it_listens(bound, host, welcome):
    request = make_mocked_request("GET", "/", {"Host": host, "Origin": f"http://{host}"})
    try:
        Door(bound, bound, 8642).check_site(request)
    except web.HTTPForbidden:
        assert not welcome
    else:
        assert welcome


@in_a_loop
async def test_the_page_cannot_be_framed_load_from_elsewhere_or_pass_its_address_on():
    async with served(Witness()) as console, console.client.get(console.url) as page:
        policy = page.headers["Content-Security-Policy"]
        assert "default-src 'none'" in policy
        assert "frame-ancestors 'none'" in policy
        assert "unsafe" not in policy
        assert page.headers["Referrer-Policy"] == "no-referrer"
        assert page.headers["Cache-Control"] == "no-store"


@in_a_loop
async def test_the_token_is_never_logged_and_only_static_files_are_served(caplog):
    caplog.set_level(logging.DEBUG)
    async with served(Witness()) as console:

        async def answer(line):
            reader, writer = await asyncio.open_connection("127.0.0.1", console.url.port)
            writer.write(f"GET {line}\r\nHost: localhost\r\n\r\n".encode())
            status = int((await reader.readline()).split()[1])
            writer.close()
            return status

        assert await answer(f"{console.url.path_qs} HTTP/1.1") == 200
        assert await answer(f"{console.url.path_qs} garbled HTTP/1.1") == 400
        assert await answer("/static/dom.js HTTP/1.1") == 200
        assert await answer("/static/../timeline.py HTTP/1.1") in (403, 404)
    assert console.url.query["token"] not in caplog.text


@in_a_loop
async def test_there_is_room_for_only_so_many_viewers():
    async with served(Witness()) as console:
        tabs = [await console.tab() for _ in range(MOST_VIEWERS)]
        assert await refusal(console) == 503
        await tabs[0].socket.close()
        await tabs[1].ask("hello")
        assert (await (await console.tab()).ask("hello"))["title"] == "witness"


@in_a_loop
async def test_a_port_in_use_is_named():
    async with served(Witness()) as console:
        with pytest.raises(InputError, match=f"port {console.url.port} is in use"):
            await serve(Witness(), port=console.url.port)
