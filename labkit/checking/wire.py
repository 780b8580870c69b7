"""Plain values as bytes: a JSON header, then raw buffers (arrays, long text). Never a pickle.

The grader decodes what a student's process sends, so `decode` trusts nothing.
"""

import json
import math
import struct
from typing import Any

import numpy as np

DTYPES = frozenset({"|b1", "<i8", "<f8", "<c16"})
MAX_DEPTH = 32
MAX_HEADER_BYTES = 16 * 2**20
MAX_CONTAINERS = 2**19  # a list takes 3 bytes to send and over 100 to hold
MAX_EMPTY_SPAN = 2**20
_LONG_TEXT = 256
_HEADER_SIZE = struct.Struct("<I")
_WIDEST = {"b": "|b1", "i": "<i8", "u": "<i8", "f": "<f8", "c": "<c16"}


class WireError(ValueError):
    """The bytes are not a message."""


def encode(value: Any) -> bytes:
    """Encode None, numbers, text and numeric arrays, nested in lists, tuples and dicts."""
    buffers: list[bytes] = []

    def describe(item: Any) -> Any:
        if isinstance(item, np.ndarray):
            dtype = _WIDEST[item.dtype.kind]
            buffers.append(item.astype(dtype, copy=False).tobytes())
            return {"dtype": dtype, "shape": item.shape}
        if isinstance(item, str) and len(item) > _LONG_TEXT:
            buffers.append(item.encode(errors="replace"))
            return {"text": len(buffers[-1])}
        if isinstance(item, dict):
            return {"dict": {key: describe(entry) for key, entry in item.items()}}
        if isinstance(item, (list, tuple)):
            return [describe(entry) for entry in item]
        return item.item() if isinstance(item, np.generic) else item

    header = json.dumps(describe(value)).encode()
    return b"".join([_HEADER_SIZE.pack(len(header)), header, *buffers])


def decode(message: bytes) -> Any:
    """Return the value that `encode` was given, with tuples as lists, or raise `WireError`."""
    try:
        return _Reader(message).read()
    except (ValueError, TypeError, OverflowError, RecursionError, struct.error) as error:
        raise WireError(str(error)) from None


class _Reader:
    def __init__(self, message: bytes) -> None:
        (size,) = _HEADER_SIZE.unpack_from(message)
        if size > MAX_HEADER_BYTES:
            raise ValueError("the header is too long")
        self.message = message
        self.position = _HEADER_SIZE.size + size

    def read(self) -> Any:
        header = self.message[_HEADER_SIZE.size : self.position]
        if header.count(b"[") + header.count(b"{") > MAX_CONTAINERS:
            raise ValueError("too many lists")
        value = self._build(json.loads(header), depth=0)
        if self.position != len(self.message):
            raise ValueError("the length does not match the header")
        return value

    def _build(self, node: Any, depth: int) -> Any:
        if depth > MAX_DEPTH:
            raise ValueError("nested too deeply")
        match node:
            case str():
                return _writable(node)
            case list():
                return [self._build(entry, depth + 1) for entry in node]
            case dict() if "dtype" in node:
                return self._array(**node)
            case {"dict": dict(entries)}:
                return {_writable(k): self._build(entry, depth + 1) for k, entry in entries.items()}
            case {"text": int(size)} if 0 <= size <= len(self.message) - self.position:
                self.position += size
                return self.message[self.position - size : self.position].decode()
            case dict():
                raise ValueError("an unknown kind of value")
        return node

    def _array(self, dtype: Any, shape: Any) -> np.ndarray:
        if dtype not in DTYPES or type(shape) is not list:
            raise ValueError("not an array")
        if len(shape) > MAX_DEPTH or not all(type(n) is int and 0 <= n < 2**31 for n in shape):
            raise ValueError("not a shape")
        # An empty array costs nothing to send, and could claim more rows than can be looped over.
        if 0 in shape and math.prod(filter(None, shape)) > MAX_EMPTY_SPAN:
            raise ValueError("not a shape")
        array = np.frombuffer(self.message, dtype, math.prod(shape), self.position)
        self.position += array.nbytes
        # NumPy assumes that each byte of a Boolean array is 0 or 1.
        array = array.view(np.uint8) != 0 if dtype == "|b1" else array.copy()
        return array.reshape(shape)


def _writable(text: str) -> str:
    """Replace lone surrogates, which JSON allows and no file or database accepts."""
    return text.encode(errors="replace").decode()
