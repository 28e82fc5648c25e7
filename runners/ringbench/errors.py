"""Exit statuses, and the error that a user can mend."""

from enum import IntEnum


class Exit(IntEnum):
    FINE = 0
    FAILED = 1
    BAD_INPUT = 2
    INCONCLUSIVE = 3


class InputError(Exception):
    """Bad usage or input. The message names the cause; the command line exits with 2."""


class TargetUnavailable(InputError):
    """This machine lacks what a target needs. The message says how to get it."""


class CheckUnavailable(Exception):
    """No working checker: the status is `unavailable`, never `pass`."""
