"""A proxy on loopback whose connections can be dropped, as a sleeping laptop's are."""

import socket
import threading
from contextlib import suppress


class Relay:
    def __init__(self, url):
        self._listener, self._open = socket.create_server(("127.0.0.1", 0)), []
        self.url = f"http://127.0.0.1:{self._listener.getsockname()[1]}"
        self.mute = False  # whether the server's answers are lost on the way
        self.lead_to(url)
        threading.Thread(target=self._accept, daemon=True).start()

    def lead_to(self, url):
        self._target, self.mute = ("127.0.0.1", int(url.rpartition(":")[2])), False

    def cut(self):
        self._target = None
        while self._open:
            with suppress(OSError), self._open.pop() as each:
                each.shutdown(socket.SHUT_RDWR)

    def close(self):
        self.cut()
        with suppress(OSError), self._listener:
            self._listener.shutdown(socket.SHUT_RDWR)

    def _accept(self):
        with suppress(OSError):
            while True:
                near = self._listener.accept()[0]
                try:
                    far = socket.create_connection(self._target)
                except OSError, TypeError:
                    near.close()
                    continue
                self._open += [near, far]
                for ends in ((near, far, False), (far, near, True)):
                    threading.Thread(target=self._pass_on, args=ends, daemon=True).start()

    def _pass_on(self, source, sink, from_server):
        with suppress(OSError):
            while content := source.recv(2**16):
                if not (from_server and self.mute):
                    sink.sendall(content)
        with suppress(OSError):
            sink.shutdown(socket.SHUT_RDWR)
