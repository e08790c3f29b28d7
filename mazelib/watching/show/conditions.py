"""Mark the conditions in the source code, each with its result."""

from collections import defaultdict
from collections.abc import Iterator

from ...view.lane import ConditionMark, ConditionResult
from ..interpret.listing import Listing
from ..interpret.reasons import deciding_step, is_smallest, tests_of
from ..interpret.trace import ProgramState
from ..record.sites import Site

ResultsBySite = dict[
    Site, list[bool]
]  # a condition runs many times in a comprehension, or not at all


def marked_tests(state: ProgramState) -> list[ConditionMark]:
    """Return the marks of a step. A return also has the marks of the condition that led to it."""
    trace, step = state.trace, state.step
    outcomes: ResultsBySite = {}
    if state.action == "return":
        outcomes |= _outcomes_at(state, deciding_step(trace.recording, state.call))
    if state.action == "crash":
        outcomes |= _outcomes_at(state, step - 1)
    else:
        outcomes |= _outcomes_at(state, step)
        goes_into_a_call = step + 1 < len(trace) and trace.call_at(step + 1).began == step + 1
        if not goes_into_a_call:
            outcomes |= {site: [] for site in _skipped(outcomes)}
    return [mark for pair in outcomes.items() for mark in _marks(trace.listing, *pair)]


def _outcomes_at(state: ProgramState, step: int | None) -> ResultsBySite:
    outcomes: ResultsBySite = defaultdict(list)
    if step is not None and step >= 0:
        for test in filter(is_smallest, tests_of(state.trace.recording, step)):
            outcomes[test.site].append(test.holds)
    return outcomes


def _skipped(outcomes: ResultsBySite) -> Iterator[Site]:
    """Yield the conditions on the same line that `and` or `or` did not need to evaluate."""
    for site in outcomes:
        last = [part for part in site.siblings if part in outcomes][-1]
        for later in site.siblings[site.siblings.index(last) + 1 :]:
            if later.span and last.span and later.span.line == last.span.last_line:
                yield later


def _marks(listing: Listing, site: Site, values: list[bool]) -> Iterator[ConditionMark]:
    """Yield a mark for each line of a condition. The last mark has the label with the result."""
    if not site.span:
        return
    file, first_line, column, last_line, end_column = site.span
    outcome, tag = _in_short(values)
    for number, words in enumerate(site.text.split("\n"), first_line):
        line, shift = listing.index(file, number), listing.shift(file, number)
        text = listing.lines[line]
        first = column - shift if number == first_line else len(text) - len(text.lstrip())
        end = end_column - shift if number == last_line else len(text)
        if words.strip() == text[first:end].strip():  # not so after a magic such as `%time`
            yield ConditionMark(line, first, end, outcome, tag if number == last_line else "")


def _in_short(values: list[bool]) -> tuple[ConditionResult, str]:
    if not values:
        return "skipped", ""
    tag = str(values[0]) if len(values) == 1 else f"{sum(values)} of {len(values)} True"
    if all(values):
        return "true", tag
    return ("both" if any(values) else "false"), tag
