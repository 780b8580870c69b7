"""Whatever a child sends is either refused or safe to use."""

import contextlib
import json
import socket
import struct

import nbformat
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from labkit.checking import wire
from labkit.running import cell_outputs as outputs
from labkit.running.channel import HEADER, Exchange, TooLong

fuzz = settings(derandomize=True, deadline=None, max_examples=80)

texts = st.text(max_size=5) | st.sampled_from(["é" * 300, "x" * 3000])
scalars = st.none() | st.booleans() | st.integers() | st.floats() | texts
numeric = arrays.arrays(
    st.sampled_from(sorted(wire.DTYPES)), arrays.array_shapes(min_dims=0, min_side=0, max_side=3)
)


def nested(leaves, keys=texts):
    return st.recursive(
        leaves,
        lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=3),
        max_leaves=6,
    )


def message(header, tail=b""):
    text = json.dumps(header).encode()
    return struct.pack("<I", len(text)) + text + tail


@fuzz
@given(nested(scalars | numeric))
def test_values_survive_the_wire(value):
    np.testing.assert_equal(wire.decode(wire.encode(value)), value)


def assert_refused_or_plain(data):
    with contextlib.suppress(wire.WireError):
        value = wire.decode(data)
        np.testing.assert_equal(wire.decode(wire.encode(value)), value)
        json.dumps(value, ensure_ascii=False, default=np.ndarray.tolist).encode()


@fuzz
@given(nested(scalars), st.integers(0, 200), st.binary(max_size=4), st.integers(0, 4))
def test_damaged_messages(value, position, inserted, removed):
    data = wire.encode([value, np.eye(2)])
    position %= len(data)
    assert_refused_or_plain(data[:position] + inserted + data[position + removed :])


sides = st.sampled_from([0, 1, 2, -1, 2**31 - 1, 2**64, 1.0, True, None])
claims = st.fixed_dictionaries(
    {
        "dtype": st.sampled_from(["|b1", "<f8", "|O", "<U1", []]),
        "shape": st.lists(sides, max_size=3),
    }
) | st.fixed_dictionaries({"text": sides})


@fuzz
@given(
    nested(claims | st.just("\ud800") | scalars, st.sampled_from(["dict", "text", "\ud800"])),
    st.sampled_from([b"", b"\xff", b"\x02\x01", bytes(8)]),
)
def test_forged_headers(header, tail):
    assert_refused_or_plain(message(header, tail))


@pytest.mark.parametrize(
    "header",
    [{"dtype": "<f8", "shape": [2**31 - 1, 0]}, [[]] * (wire.MAX_CONTAINERS + 1), {"text": -1}],
    ids=["empty giant", "many lists", "negative length"],
)
def test_small_messages_cannot_stand_for_huge_values(header):
    with pytest.raises(wire.WireError):
        wire.decode(message(header))


def test_decoded_values_are_canonical():
    flags = wire.decode(message({"dtype": "|b1", "shape": [2]}, b"\x02\x00"))
    assert flags.tobytes() == b"\x01\x00"
    assert wire.decode(message({"dict": {"\ud800": "\ud800"}})) == {"?": "?"}


anything = nested(scalars | numeric)
mimes = st.sampled_from(["text/plain", "image/png", "application/json", "application/a+json", ""])
offers = st.fixed_dictionaries(
    {
        "output_type": st.sampled_from(["stream", "error", "display_data", "execute_result"]),
        "name": st.sampled_from(["stdout", "stderr"]),
        "text": texts,
        "ename": texts,
        "evalue": texts,
        "traceback": st.lists(texts, max_size=2),
        "data": st.dictionaries(mimes, texts | anything, max_size=2),
        "metadata": st.dictionaries(texts, anything, max_size=1),
    }
)
spoilt = st.builds(
    lambda offer, key, junk: offer | {key: junk},
    offers,
    st.sampled_from(["output_type", "name", "text", "ename", "traceback", "data", "metadata"]),
    anything,
)


@fuzz
@given(st.lists(offers | spoilt, max_size=4), st.sampled_from([-1, 0, 100, 10_000]))
def test_outputs_are_refused_or_valid(offered, room):
    try:
        kept, _ = outputs.checked({"outputs": offered}, room)
    except ValueError:
        return
    cell = nbformat.v4.new_code_cell(outputs=nbformat.from_dict(kept))
    nbformat.validate(nbformat.v4.new_notebook(cells=[cell]))
    json.dumps(kept, allow_nan=False)
    for kind in ("error", "execute_result"):
        assert any(o["output_type"] == kind for o in kept) == any(
            o["output_type"] == kind for o in offered
        )


def test_many_small_outputs_are_capped():
    stream = {"output_type": "stream", "text": "x"}
    offered = [stream | {"name": "stdout"}, stream | {"name": "stderr"}] * 10_000
    kept, _ = outputs.checked({"outputs": offered}, 10**6)
    assert len(kept) <= outputs.MAX_OUTPUTS + 1


@fuzz
@given(st.booleans(), st.integers(0, 40) | st.just(2**63), st.binary(max_size=40))
def test_a_reply_needs_its_tag_and_a_dict(tagged, size, body):
    ours, theirs = socket.socketpair()
    with ours, theirs:
        ours.settimeout(0.0001)
        exchange = Exchange(ours, {}, max_bytes=100)
        assert not exchange.step()
        tag, _ = HEADER.unpack_from(theirs.recv(100))
        theirs.sendall(HEADER.pack(tag if tagged else bytes(8), size) + body)
        theirs.close()
        ours.settimeout(10)
        with pytest.raises((wire.WireError, TooLong, ConnectionError)):
            while not exchange.step():
                pass
            exchange.reply()
