"""How late a command is rests on a browser's answers to pings, so it is tried with a real one."""

import asyncio
from concurrent.futures import Future, ThreadPoolExecutor

import pytest

from served import Witness, flaky_network, served

DRIVE = """async (query) => {
  const socket = new WebSocket(`ws://${location.host}/socket${query}`);
  await new Promise((opened) => (socket.onopen = opened));
  const drive = JSON.stringify({ id: 1, ask: "drive", forward: 1, turn: 0 });
  const accepted = () => new Promise((heard) => {
    socket.onmessage = ({ data }) => heard(!JSON.parse(data).error);
    socket.send(drive);
  });
  await new Promise((wake) => setTimeout(wake, 500));
  while (!(await accepted())) await new Promise((wake) => setTimeout(wake, 50));
  window.accepted = accepted;
}"""


@pytest.mark.flaky(reruns=2)
def test_a_browsers_command_is_obeyed_when_it_is_fresh_and_refused_when_it_was_held_up(page):
    source, ready, finished = Witness(), Future(), Future()

    async def host():
        async with served(source) as console, flaky_network(console.url.port) as (port, flowing):
            ready.set_result((console.url.with_port(port), flowing, asyncio.get_running_loop()))
            await asyncio.wrap_future(finished)

    with ThreadPoolExecutor(1) as thread:
        hosting = thread.submit(asyncio.run, asyncio.wait_for(host(), 60))
        try:
            url, flowing, loop = ready.result(30)
            page.route("**/favicon.ico", lambda route: route.fulfill(status=204))
            page.goto(str(url.with_path("/static/theme.css")))
            page.evaluate(DRIVE, f"?{url.query_string}")
            loop.call_soon_threadsafe(flowing.clear)
            page.evaluate("void (window.late = accepted())")
            page.wait_for_timeout(500)
            loop.call_soon_threadsafe(flowing.set)
            assert page.evaluate("late") is False
            page.goto("about:blank")
        finally:
            finished.set_result(None)
        hosting.result()
    assert source.told[1:] == ["lost"]
