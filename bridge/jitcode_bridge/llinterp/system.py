"""The C functions that reach outside a process, simulated as jitcode's natives simulate them."""
import errno

from rpython.rtyper.lltypesystem import rffi

MYPY = False
if MYPY:
    from typing import Any, List

_MICROSECONDS_PER_READING = 1000
_MICROSECONDS_PER_SECOND = 1000 * 1000
_NANOSECONDS_PER_SECOND = 1000 * _MICROSECONDS_PER_SECOND


class System(object):
    def __init__(self):
        # type: () -> None
        self.output = []  # type: List[bytes]
        self._errno = 0
        self._microseconds = 0

    def read_nanoseconds(self):
        # type: () -> int
        self._microseconds += _MICROSECONDS_PER_READING
        return self._microseconds * 1000

    def c_write(self, descriptor, buffer, count):
        # type: (Any, Any, Any) -> int
        if int(descriptor) not in (1, 2):
            self._errno = errno.EBADF
            return -1
        self.output.append(rffi.charpsize2str(rffi.cast(rffi.CCHARP, buffer), int(count)))
        return count

    def c_get_errno(self):
        # type: () -> int
        return self._errno

    def c_set_errno(self, number):
        # type: (Any) -> None
        self._errno = number

    def c_time(self, copy):
        # type: (Any) -> int
        seconds = self.read_nanoseconds() // _NANOSECONDS_PER_SECOND
        if copy:
            rffi.cast(rffi.SIGNEDP, copy)[0] = seconds
        return seconds

    def c_gettimeofday(self, timeval, zone):
        # type: (Any, Any) -> int
        return self._store_time(timeval, 'c_tv_usec', 1000)

    def c_clock_gettime(self, clock, timespec):
        # type: (Any, Any) -> int
        return self._store_time(timespec, 'c_tv_nsec', 1)

    def c_select(self, descriptors, reading, writing, failing, timeval):
        # type: (Any, Any, Any, Any, Any) -> int
        assert int(descriptors) == 0, 'select can only sleep'
        self._microseconds += timeval.c_tv_sec * _MICROSECONDS_PER_SECOND + timeval.c_tv_usec
        return 0

    def _store_time(self, time, fraction_field, nanoseconds_per_unit):
        # type: (Any, str, int) -> int
        seconds, nanoseconds = divmod(self.read_nanoseconds(), _NANOSECONDS_PER_SECOND)
        rffi.setintfield(time, 'c_tv_sec', seconds)
        rffi.setintfield(time, fraction_field, nanoseconds // nanoseconds_per_unit)
        return 0
