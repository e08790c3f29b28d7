"""Stop a program that continues for too long after its recording is full."""

import ctypes
import sys
import time
from collections.abc import Callable
from threading import Event, Thread, get_ident
from traceback import walk_stack

from ...running.tracer import Stopped, Tracer

POLL_SECONDS = 0.02


class Watchdog(Thread):
    """A thread that stops the program after `seconds`, or when `is_too_large()` is true.

    Nothing traces the program any more, so Python is asked to raise an exception in its thread.
    That happens only while code of one of `files` is running, and never in Jupyter's own code.
    """

    def __init__(
        self, tracer: Tracer, files: set[str], seconds: float, is_too_large: Callable[[], bool]
    ) -> None:
        super().__init__(daemon=True)
        self._tracer, self._files, self._is_too_large = tracer, files, is_too_large
        self._program_thread, self._deadline = get_ident(), time.monotonic() + seconds
        self._is_over = Event()

    def run(self) -> None:
        """Wait until the time or the memory is used up, and then raise an error in the program."""
        tracer = self._tracer

        class TimeIsUp(Stopped):
            def __init__(self) -> None:
                # This runs in the program's thread. The tracer then stops any `except` block.
                tracer.is_stopped = True
                tracer.trace_again(sys._getframe().f_back)

        while not self._is_over.wait(POLL_SECONDS):
            if (time.monotonic() > self._deadline or self._is_too_large()) and self._is_running():
                thread = ctypes.c_ulong(self._program_thread)
                ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, ctypes.py_object(TimeIsUp))
                return

    def cancel(self) -> None:
        """Stop waiting, because the program has ended."""
        self._is_over.set()
        self.join()

    def _is_running(self) -> bool:
        frames = walk_stack(sys._current_frames()[self._program_thread])
        return any(frame.f_code.co_filename in self._files for frame, _ in frames)
