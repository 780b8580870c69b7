"""Messages between the grader and a child: a tag, a length, then a body in the wire format.

A reply repeats the tag of its request, so stray bytes are noticed where they start.
"""

import os
import socket
import struct
from typing import Any

from labkit.checking import wire

HEADER = struct.Struct("<8sQ")
OUT_OF_MEMORY = {"out of memory": True}
_CHUNK = 2**16


class TooLong(Exception):
    """The reply is larger than the grader will take."""


def frame(tag: bytes, value: Any) -> bytes:
    body = wire.encode(value)
    return HEADER.pack(tag, len(body)) + body


class Exchange:
    """One request and its reply, in steps, so that a child cannot make the grader wait."""

    def __init__(self, connection: socket.socket, request: Any, max_bytes: float) -> None:
        self._connection = connection
        self._max_bytes = max_bytes
        self._tag = os.urandom(8)
        self._unsent = memoryview(frame(self._tag, request))
        self._received = bytearray()

    def step(self) -> bool:
        """Send and receive for about the connection's timeout. Return whether the reply is in."""
        try:
            if self._unsent:
                self._unsent = self._unsent[self._connection.send(self._unsent) :]
            if not self._unsent:
                chunk = self._connection.recv(_CHUNK)
                if not chunk:
                    raise ConnectionError("the child has gone")
                self._received += chunk
        except TimeoutError:
            return False
        return self._complete()

    def reply(self) -> dict[str, Any]:
        reply = wire.decode(bytes(self._received[HEADER.size :]))
        if not isinstance(reply, dict):
            raise wire.WireError("not a reply")
        return reply

    def _complete(self) -> bool:
        if len(self._received) < HEADER.size:
            return False
        tag, size = HEADER.unpack_from(self._received)
        if tag != self._tag:
            raise wire.WireError("not the reply to this request")
        if size > self._max_bytes:
            raise TooLong
        return len(self._received) >= HEADER.size + size
