"""A relay on 127.0.0.1 that delays every byte, as the way to a distant server does."""

import queue
import socket
import threading
import time
from contextlib import contextmanager, suppress


@contextmanager
def slow_link(server, round_trip):
    """Have a `Lab` open its pages through a link with this round trip, in seconds."""
    direct, port = server.server["url"], server.server["port"]
    with socket.create_server(("127.0.0.1", 0)) as listener:
        _start(_accept, listener, port, round_trip / 2)
        server.server["url"] = f"http://127.0.0.1:{listener.getsockname()[1]}/"
        try:
            yield
        finally:
            server.server["url"] = direct
            listener.shutdown(socket.SHUT_RDWR)


def _start(work, *arguments):
    threading.Thread(target=work, args=arguments, daemon=True).start()


def _accept(listener, port, delay):
    with suppress(OSError):
        while True:
            near, far = listener.accept()[0], socket.create_connection(("127.0.0.1", port))
            for source, sink in [(near, far), (far, near)]:
                sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                chunks = queue.SimpleQueue()
                _start(_read, source, chunks, delay)
                _start(_write, sink, chunks)


def _read(source, chunks, delay):
    with suppress(OSError):
        while data := source.recv(1 << 20):
            chunks.put((time.monotonic() + delay, data))
    chunks.put(None)


def _write(sink, chunks):
    with sink, suppress(OSError):
        while chunk := chunks.get():
            due, data = chunk
            time.sleep(max(0, due - time.monotonic()))
            sink.sendall(data)
        sink.shutdown(socket.SHUT_RDWR)
