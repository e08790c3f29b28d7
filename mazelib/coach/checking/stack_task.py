"""The task "stack"."""

from collections.abc import Iterator
from itertools import count, product
from textwrap import shorten
from typing import Any

from ...stack import Stack
from ..running.faults import how_it_failed
from ..running.job import Job
from ..running.runner import Runner
from ..running.values import describe, to_plain
from .report import Report, failure

Series = list[tuple[str, Any]]
LOOKS = ["peek", "is_empty", "len", "list"]


def check_stack(runner: Runner, name: str) -> Report:
    """Compare the class with our Stack on series of calls, the shortest first."""
    results, wrong = {}, []
    for kind, group in _series().items():
        results[kind] = True
        for series in group:
            run = runner.run(Job((series,), driver=_play))
            expected = list(_play(Stack, series))
            if run.value == expected:
                continue
            results[kind], calls, verdict = False, series, how_it_failed(run)
            for index, (got, right) in enumerate(zip(run.value or [], expected)):
                if got != right:
                    calls = series[: index + 1]
                    verdict = f"{shorten(got, 150)}, but a stack {shorten(right, 80)}"
                    break
            wrong.append((len(calls), kind, calls, verdict))
            break
        if run.ending == "stopped":
            break
    results = dict.fromkeys(_series(), False) | results
    if not wrong:
        return Report(None, f"`{name}` behaves as a stack in every series of calls.", results)
    _, kind, calls, verdict = min(wrong, key=lambda found: found[0])
    lines = [_written(name, *call) for call in calls]
    lines = (
        lines if len(lines) < 12 else [*lines[:3], f"… {len(lines) - 5} more calls …", *lines[-2:]]
    )
    script = "".join(f"\n    {line}" for line in lines)
    is_shared = kind == "two stacks" and results["push and pop"]
    report = failure(
        "keeps_state" if is_shared else "other",
        f"After these calls, the last {verdict}:{script}",
        results,
    )
    if is_shared:
        report.message = (
            f"Your stacks share their items. After these calls, the last {verdict}:{script}"
        )
    return report


def _play(kind: Any, series: Series) -> Iterator[str]:
    """What each call does, in words. "new" goes on with another stack."""
    stack: Any = None
    for name, argument in series:
        try:
            if name == "new":
                stack = kind()
            elif name == "push":
                stack.push(argument)
            else:
                call: Any = {"len": len, "list": list}.get(name)
                got = call(stack) if call else getattr(stack, name)()
                yield f"gives {to_plain(got)!r}"
                continue
            yield "works"
        except IndexError:
            yield "raises IndexError"
        except Exception as error:
            yield f"raises {describe(error)}"


def _series() -> dict[str, list[Series]]:
    """By kind, so that a class with one wrong method keeps the credit for the others."""

    def mixes(names: list[str], longest: int) -> list[Series]:
        lengths = range(1, longest + 1)
        return [_filled(mix) for length in lengths for mix in product(names, repeat=length)]

    def is_safe(series: Series) -> bool:
        size = 0
        for name, _ in series:
            if name in ("pop", "peek") and not size:
                return False
            size += (name == "push") - (name == "pop")
        return True

    basic = list(filter(is_safe, mixes(["push", "pop"], 7)))
    odd: list[Series] = [
        [("new", None), *[("push", item)] * 2, ("pop", None), ("pop", None)]
        for item in (0, None, (1, 2), [1])
    ]
    kinds = {"push and pop": [*basic, *odd, _filled(["push"] * 300 + ["pop"] * 300)]}
    for look in LOOKS:
        kinds[look] = [
            *filter(is_safe, mixes(["push", "pop", look], 5)),
            *([*series[:2], (look, None)] for series in odd),
        ]
    afterwards: list[Series] = [[], [("push", 1), ("pop", None), ("pop", None)], [("len", None)]]
    kinds["empty stack"] = [
        [*series, (call, None), *after]
        for series in [_filled([]), _filled(["push", "pop"])]
        for call in ("pop", "peek")
        for after in afterwards
    ]
    kinds["two stacks"] = [_filled(["push", "new", look]) for look in ("is_empty", "len", "pop")]
    return kinds


def _filled(names: Any) -> Series:
    """The calls on a new stack. Its items are in no order, so that sorting them shows."""
    items = ((7 * number + 3) % 10 + number // 10 * 10 for number in count())
    return [(name, next(items) if name == "push" else None) for name in ["new", *names]]


def _written(kind: str, name: str, argument: Any) -> str:
    forms = {
        "new": f"s = {kind}()",
        "push": f"s.push({argument!r})",
        "len": "len(s)",
        "list": "list(s)",
    }
    return forms.get(name, f"s.{name}()")
