"""Ways in which a run ends with no outcome. As JitExceptions, they pass every catch_exception."""
from rpython.jit.metainterp.jitexc import JitException


class NoOutcome(JitException):
    status = ''


class Undefined(NoOutcome):
    """Untranslated RPython has no answer for this input."""
    status = 'undefined'


class OutOfReach(NoOutcome):
    """The run needs more than RPython's assembler, Python or this package can give."""
    status = 'left_out'


class Diverged(NoOutcome):
    """The run failed, or went another way than the one that it is compared with."""
    status = 'diverged'
