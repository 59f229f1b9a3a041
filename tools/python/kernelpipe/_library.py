"""libkernelpipe through ctypes: its declarations, and how a call is run."""

import ctypes
import numbers
import os
import sys
import threading
import warnings
from collections.abc import Callable
from ctypes import CFUNCTYPE, POINTER, c_char_p, c_double, c_int, c_size_t, c_void_p
from pathlib import Path
from typing import Any, TypeVar

T = TypeVar("T")
PACKAGE = Path(__file__).parent


class KernelpipeWarning(UserWarning):
    """The result may not be what you meant."""


Warn = CFUNCTYPE(None, c_void_p, c_char_p)
Progress = CFUNCTYPE(c_int, c_void_p, c_double)


class Listener(ctypes.Structure):
    _fields_ = [("warn", Warn), ("progress", Progress), ("context", c_void_p)]


Status, Handle, Out, Texts = c_int, c_void_p, POINTER(c_void_p), POINTER(c_char_p)

# From kernelpipe.h: the type of each function's result, and then of its arguments.
SIGNATURES: dict[str, list[Any]] = {
    "kp_version": [c_char_p],
    "kp_last_error": [c_char_p],
    "kp_table_new": [Status, c_size_t, Out],
    "kp_table_add_numbers": [Status, Handle, c_char_p, c_void_p],
    "kp_table_add_levels": [Status, Handle, c_char_p, c_void_p, Texts, c_size_t],
    "kp_table_free": [None, Handle],
    "kp_table_rows": [c_size_t, Handle],
    "kp_table_columns": [c_size_t, Handle],
    "kp_table_name": [c_char_p, Handle, c_size_t],
    "kp_table_numbers": [POINTER(c_double), Handle, c_char_p],
    "kp_table_texts": [Texts, Handle, c_char_p],
    "kp_model_fit": [Status, c_char_p, Handle, Out],
    "kp_model_save": [Status, Handle, c_char_p],
    "kp_model_load": [Status, c_char_p, Out],
    "kp_model_to_text": [Status, Handle, Out],
    "kp_model_from_text": [Status, c_char_p, Out],
    "kp_text_free": [None, c_void_p],
    "kp_model_free": [None, Handle],
    "kp_model_feature": [c_char_p, Handle, c_size_t],
    "kp_model_label": [c_char_p, Handle, c_size_t],
    "kp_model_predict": [Status, Handle, Handle, Out],
    "kp_model_quantiles": [Status, Handle, Handle, POINTER(c_double), c_size_t, Out],
    "kp_model_interval": [Status, Handle, Handle, c_double, Out],
    "kp_model_explain": [Status, Handle, Handle, Handle, Out],
    "kp_suggest": [Status, c_char_p, Handle, Handle, Out],
    "kp_drift": [Status, c_char_p, Handle, Handle, Out],
    "kp_set_listener": [None, POINTER(Listener)],
    "kp_set_threads": [None, c_size_t],
}


def open_library() -> ctypes.CDLL:
    path = os.environ.get("KERNELPIPE_LIBRARY") or str(PACKAGE / "libkernelpipe.so")
    try:
        library = ctypes.CDLL(path)
    except OSError as error:
        raise ImportError(
            f"kernelpipe cannot load its C library: {error}. A wheel needs the system libraries "
            "that it was built with, which `make setup` installs"
        ) from None
    for name, (result, *arguments) in SIGNATURES.items():
        function = getattr(library, name)
        function.restype, function.argtypes = result, arguments
    return library


lib = open_library()


def decoded(text: bytes) -> str:
    return text.decode(errors="replace")


def version() -> str:
    return decoded(lib.kp_version())


def check(status: int) -> None:
    if status != 0:
        raise ValueError(decoded(lib.kp_last_error()))


def warn(message: str) -> None:
    """Warns at the line that called the package."""
    frame, level = sys._getframe(), 1
    while frame.f_back and Path(frame.f_code.co_filename).parent == PACKAGE:
        frame, level = frame.f_back, level + 1
    warnings.warn(message, KernelpipeWarning, stacklevel=level)


def thread_count(n_jobs: int | None) -> int:
    """As joblib counts: -1 is every core. None is 0, the library's default."""
    if n_jobs is None:
        return 0
    if not isinstance(n_jobs, numbers.Integral) or n_jobs == 0:
        raise ValueError(f"n_jobs must be None or a whole number other than 0, not {n_jobs!r}")
    return int(n_jobs) if n_jobs > 0 else max(len(os.sched_getaffinity(0)) + 1 + int(n_jobs), 1)


def run(work: Callable[[], T], threads: int = 0) -> T:
    """Does work that calls the library, on so many threads, and passes its warnings on.

    The work has a thread of its own. Python raises KeyboardInterrupt in the main thread, and ctypes
    would discard it if that thread were in a callback. And OpenMP's team ends with the thread, so
    a process that is forked later does not wait for a team that it lacks.
    """
    messages: list[bytes] = []
    results: list[T] = []
    failures: list[BaseException] = []
    cancelled, finished = threading.Event(), threading.Event()
    listener = Listener(
        warn=Warn(lambda _, message: messages.append(message)),
        progress=Progress(lambda _, fraction: cancelled.is_set()),
    )

    def listen_and_work() -> None:
        lib.kp_set_listener(listener)
        lib.kp_set_threads(threads)
        try:
            results.append(work())
        except BaseException as failure:
            failures.append(failure)
        finally:
            lib.kp_set_listener(None)
            finished.set()

    worker = threading.Thread(target=listen_and_work, name="kernelpipe")
    try:
        worker.start()
        finished.wait()  # an interrupted join() can mark a running thread as ended
    finally:
        cancelled.set()
        if worker.is_alive():
            worker.join()
    for message in messages:
        warn(decoded(message))
    if failures:
        raise failures.pop()
    return results[0]
