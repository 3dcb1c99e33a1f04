"""A slow connection: a relay on loopback that holds every packet back, and can drop its connections."""

import asyncio
import threading
import time
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit


class Relay:
    def __init__(self, port, delay):
        self._port, self._delay, self._writers, self._open = port, delay, set(), True
        self.loop = asyncio.new_event_loop()
        threading.Thread(target=self.loop.run_forever, daemon=True).start()
        starting = asyncio.start_server(self._serve, "127.0.0.1", 0)
        self._server = asyncio.run_coroutine_threadsafe(starting, self.loop).result(10)
        self.address = f"http://127.0.0.1:{self._server.sockets[0].getsockname()[1]}"

    def cut(self):
        """Drops every connection, and refuses new ones until `mend`."""
        self._open = False
        self.loop.call_soon_threadsafe(lambda: [writer.transport.abort() for writer in list(self._writers)])

    def mend(self):
        self._open = True

    async def close(self):
        self._server.close()
        for writer in list(self._writers):
            writer.transport.abort()
        await asyncio.gather(*(asyncio.all_tasks() - {asyncio.current_task()}), return_exceptions=True)

    async def _serve(self, reader, writer):
        writers = {writer}
        with suppress(OSError):
            if self._open:
                far_reader, far_writer = await asyncio.open_connection("127.0.0.1", self._port)
                writers.add(far_writer)
                self._writers |= writers
                await asyncio.gather(self._carry(reader, far_writer), self._carry(far_reader, writer))
        self._writers -= writers
        for one in writers:
            one.close()

    async def _carry(self, reader, writer):
        held = asyncio.Queue()

        async def take():
            with suppress(OSError):
                while packet := await reader.read(2**16):
                    held.put_nowait((time.monotonic() + self._delay, packet))
            held.put_nowait((0, b""))

        async def give():
            with suppress(OSError):
                while (entry := await held.get())[1]:
                    await asyncio.sleep(entry[0] - time.monotonic())
                    writer.write(entry[1])
                    await writer.drain()
            writer.close()

        await asyncio.gather(take(), give())


@contextmanager
def delaying_relay(server, round_trip=0.12):
    relay = Relay(urlsplit(server).port, round_trip / 2)
    try:
        yield relay
    finally:
        asyncio.run_coroutine_threadsafe(relay.close(), relay.loop).result(10)
        relay.loop.call_soon_threadsafe(relay.loop.stop)
