"""Calls C functions through `_ctypes` alone, since importing `ctypes` would cost time and memory in every run."""

import _ctypes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


class Long(_ctypes._SimpleCData):  # type: ignore[type-arg]
    _type_ = "l"


class Int(_ctypes._SimpleCData):  # type: ignore[type-arg]
    _type_ = "i"


def address_of(name: str) -> int:
    return _ctypes.dlsym(_ctypes.dlopen(None), name)  # type: ignore[arg-type]


def c_function(name: str, result: type = Int) -> "Callable[..., int]":
    """A function of the C library or of Python's C API. It keeps the interpreter's lock."""
    flags = _ctypes.FUNCFLAG_CDECL | _ctypes.FUNCFLAG_PYTHONAPI
    prototype = type(name, (_ctypes.CFuncPtr,), {"_flags_": flags, "_restype_": result})
    function: Callable[..., int] = prototype(address_of(name))
    return function


NULL = Long(0)
