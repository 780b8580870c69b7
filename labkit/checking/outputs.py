"""Read what an answer returned as named arrays of the right shape, or say why it cannot be."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeGuard

import numpy as np

# A name, such as "n", is a size that the answer chooses. It is the same in all of its outputs.
Shape = Sequence[int | str]
Results = list[Any] | np.ndarray  # an entry for each call
LARGEST_CHOSEN_SIZE = 200
IMAGINARY_NOISE = 1e-7


class Wrong(Exception):
    """What is wrong with an answer, in a sentence for the student.

    The sentence is also shown for hidden inputs. `detail` is not, so it may quote an input.
    """

    def __init__(self, sentence: str, detail: str = "") -> None:
        super().__init__(sentence)
        self.detail = detail


class Malformed(Wrong):
    """An output cannot be read: its kind or shape is wrong, or it is not finite."""


def is_sequence(value: Any) -> TypeGuard[Results]:
    return isinstance(value, list) or (isinstance(value, np.ndarray) and value.ndim > 0)


def split(results: Results, names: Sequence[str]) -> dict[str, Any]:
    """Name the parts of a result. Repeated calls give a list for each part, an entry a call."""
    if isinstance(results, np.ndarray) and len(results) > 1 and len(names) == 1:
        return {names[0]: results}
    rows = [_parts(result, names) for result in results]
    columns = rows[0] if len(rows) == 1 else map(list, zip(*rows, strict=True))
    return dict(zip(names, columns, strict=True))


def _parts(result: Any, names: Sequence[str]) -> Results:
    if result is None:
        raise Malformed("It returns None. Is a `return` missing?")
    if len(names) == 1:
        return [result]
    if not is_sequence(result) or len(result) != len(names):
        raise Malformed(f"It should return {len(names)} values: ({', '.join(names)}).")
    return result


def as_array(name: str, value: Any) -> np.ndarray:
    """Return `value` as an array of real numbers, or as a list of words."""
    if isinstance(value, list) and value and all(isinstance(item, str) for item in value):
        return np.array(value, dtype=object)
    try:
        if _holds_text(value):
            raise TypeError
        array = np.asarray(value)
        if array.dtype == object and all(isinstance(item, int | float) for item in array.flat):
            array = array.astype(float)  # NumPy keeps whole numbers beyond 64 bits as objects.
        if array.dtype.kind not in "biufc":
            raise TypeError
    except (ValueError, TypeError, OverflowError):
        raise Malformed(f"Your {name} should be a number or a rectangular array of them.") from None
    if array.dtype.kind == "c":
        size = np.abs(array.real).max(initial=1.0)
        if np.abs(array.imag).max(initial=0.0) > IMAGINARY_NOISE * size:
            raise Malformed(f"There are complex entries in your {name}, where all should be real.")
    return array.real.astype(float)


def _holds_text(value: Any) -> bool:
    # NumPy would pad every entry to the longest text, which can take any amount of memory.
    return isinstance(value, str) or (isinstance(value, list) and any(map(_holds_text, value)))


class Outputs:
    """The parts of one result. Reading a part checks its kind and shape, and that it is finite."""

    def __init__(self, results: Results, like: Mapping[str, Mapping[str, Any]]) -> None:
        self._values = split(results, list(like))
        self._like = like
        self._leading = int(len(results) > 1)
        self._arrays: dict[str, np.ndarray] = {}
        self._chosen: dict[str, int] = {}

    def __getitem__(self, name: str) -> np.ndarray:
        if name not in self._arrays:
            self._arrays[name] = self._read(name, **self._like[name])
        return self._arrays[name]

    def words(self, name: str) -> list[str]:
        """Read a list of words of any length, so that a rule can say which of them is wrong."""
        array = as_array(name, self._values[name])
        return list(array if array.dtype == object else self[name])

    def _read(self, name: str, shape: Shape, words: bool, finite: bool) -> np.ndarray:
        array = as_array(name, self._values[name])
        if words != (array.dtype == object):
            raise Malformed(
                f"Your {name} should {'be a list of words' if words else 'hold numbers'}."
            )
        shape = self._with_chosen_sizes(name, shape, array.shape)
        if array.shape != shape:
            found, right = array.shape[self._leading :], shape[self._leading :]
            sizes = str(right).replace("'", "")
            target = f"it should be {sizes}" if right else "a single number is wanted"
            raise Malformed(f"The shape of your {name} is {found}, but {target}.")
        if finite and not np.isfinite(array).all():
            raise Malformed(f"There is a NaN or an infinity in your {name}.")
        return array

    def _with_chosen_sizes(self, name: str, shape: Shape, found: tuple[int, ...]) -> Shape:
        """Put a number for each named size: the first that the answer gave it."""
        for size, chosen in zip(shape, found, strict=False):
            if isinstance(size, str) and len(shape) == len(found):
                if not 1 <= chosen <= LARGEST_CHOSEN_SIZE:
                    raise Malformed(
                        f"The shape of your {name} is {found}. "
                        f"Choose {size} from 1 to {LARGEST_CHOSEN_SIZE}."
                    )
                self._chosen.setdefault(size, chosen)
        return tuple(self._chosen.get(s, s) if isinstance(s, str) else s for s in shape)


def layout(array: np.ndarray) -> dict[str, Any]:
    """Describe the form that `Outputs` is to demand of a part."""
    words = array.dtype == object
    return {"shape": array.shape, "words": words, "finite": not words and np.isfinite(array).all()}
