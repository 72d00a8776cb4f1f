"""A class of simulated visitors on one server, speaking Streamlit's own protocol over loopback."""

import asyncio
import random
import time
from collections.abc import Callable

import numpy as np
import psutil
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect

from benchmarks.pages import CHANGES
from benchmarks.servers import baseline
from tests.browser.driver import Server, serving

EVERY_SECONDS, ROUNDS, PATIENCE_SECONDS, GOOD_SECONDS = 5, 3, 30, 0.5
HEAVY = "random-forest", "example=spirals&n=2000&classes=6&trees=300&noise=1"


class Visitor:
    def __init__(self, address: str, path: str, query: str = "") -> None:
        self.url, self.path, self.query = f"{address.replace('http', 'ws')}/_stcore/stream", path, query
        self.boxes: dict[str, str] = {}
        self.more, self.opened = "", False  # "More settings"

    async def __aenter__(self) -> "Visitor":
        self.socket = await connect(self.url, max_size=None, proxy=None, open_timeout=PATIENCE_SECONDS)
        await self.rerun()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.socket.close()

    async def rerun(self, label: str = "", text: str = "") -> float:
        """Type into a box, and wait for the whole answer."""
        message = BackMsg()
        message.rerun_script.page_name, message.rerun_script.query_string = self.path, self.query
        if label and label not in self.boxes:
            self.opened = True
            await self.rerun()
        if self.opened:
            message.rerun_script.widget_states.widgets.add(id=self.more, bool_value=True)
        if label:
            message.rerun_script.widget_states.widgets.add(id=self.boxes[label], string_value=text)
        start = time.perf_counter()
        await self.socket.send(message.SerializeToString())
        while True:
            reply = ForwardMsg.FromString(await self.socket.recv())
            element = reply.delta.new_element
            if element.HasField("exception"):
                raise RuntimeError(element.exception.message)
            if element.HasField("text_input"):
                self.boxes[element.text_input.label] = element.text_input.id
            if reply.delta.add_block.expandable.label == "More settings":
                self.more = reply.delta.add_block.expandable.id
            if reply.HasField("script_finished"):
                return time.perf_counter() - start


def megabytes(server: Server) -> float:
    process = psutil.Process(server.process.pid)
    return sum(each.memory_info().rss for each in [process, *process.children(recursive=True)]) / 1e6


async def slow_reply(
    server: Server, visitors: int, paths: list[str], meanwhile: Callable | None = None
) -> float:
    """The 95th percentile of the replies, once everyone has arrived."""
    replies: list[float] = []
    arrived = asyncio.Barrier(visitors)

    async def attend(number: int) -> None:
        path = paths[number % len(paths)]
        label, fresh_value = CHANGES[path]
        await asyncio.sleep(number * 0.05)
        async with Visitor(server, path) as visitor:
            await visitor.rerun(label, fresh_value())
            await arrived.wait()
            due = time.perf_counter() + random.uniform(0, EVERY_SECONDS)
            for count in range(ROUNDS):
                await asyncio.sleep(due + count * EVERY_SECONDS - time.perf_counter())
                replies.append(await visitor.rerun(label, fresh_value()))

    async with asyncio.timeout(300):
        hog = meanwhile and asyncio.create_task(meanwhile())
        await asyncio.gather(*map(attend, range(visitors)))
        if hog:
            hog.cancel()
    return float(np.percentile(replies, 95))


async def capacity(server: Server, counts: list[int], paths: list[str]) -> int:
    held = 0
    for count in counts:
        slow = await slow_reply(server, count, paths)
        print(
            f"  {count} visitors: 95% of replies within {slow * 1000:,.0f} ms; {megabytes(server):,.0f} MB",
            flush=True,
        )
        if slow > GOOD_SECONDS:
            break
        held = count
    return held


async def beside_a_heavy_job(server: Server) -> None:
    async def hog() -> None:
        for seed in range(1000):
            async with Visitor(server, HEAVY[0], f"{HEAVY[1]}&seed={seed}"):
                pass

    slow = await slow_reply(server, 100, list(CHANGES), hog)
    print(
        f"  100 visitors, and one who repeats a 300-tree forest: 95% of replies within {slow * 1000:,.0f} ms; "
        f"{megabytes(server):,.0f} MB with the workers"
    )


async def come_and_go(server: Server) -> None:
    async def visit(path: str) -> None:
        async with Visitor(server, path) as visitor:
            await visitor.rerun(CHANGES[path][0], CHANGES[path][1]())

    sizes = []
    for number in range(10, 1001, 10):
        await asyncio.gather(*map(visit, random.choices(list(CHANGES), k=10)))
        if number % 250 == 0:
            sizes.append(f"{megabytes(server):,.0f}")
    print(f"  After 250, 500, 750 and 1,000 visitors have come and gone: {', '.join(sizes)} MB")


def main() -> None:
    random.seed(0)
    with baseline() as server:
        print("Baseline")
        theirs = asyncio.run(capacity(server, [20, 30, 40, 50, 60, 80, 100], ["perceptron"]))
    with serving() as server:
        print("mlviz, with the visitors spread over the four main lessons")
        ours = asyncio.run(capacity(server, [60, 100, 125, 150, 200, 300], list(CHANGES)))
        print(f"  Holds {ours} visitors against {theirs}: {ours / max(theirs, 1):.1f}×")
        asyncio.run(beside_a_heavy_job(server))
    with serving() as server:
        asyncio.run(come_and_go(server))


if __name__ == "__main__":
    main()
