"""Results as JUnit XML, which most CI services can show."""

from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from xml.etree.ElementTree import Element, ElementTree, SubElement, indent

from bot.conversations.runner import Result
from bot.terminal import printable


def write_junit(path: Path, results: Sequence[Result]) -> None:
    root = Element("testsuites", _totals(results))
    for file, group in groupby(results, lambda result: result.file):
        own = list(group)
        suite = SubElement(root, "testsuite", _totals(own), name=printable(str(file)))
        for result in own:
            names = {"name": printable(result.name), "classname": printable(file.stem)}
            case = SubElement(suite, "testcase", names, time=f"{result.seconds:.3f}")
            if result.failure:
                lines = result.transcript.lines() if result.transcript else ()
                SubElement(case, "failure", message=printable(result.failure)).text = "\n".join(lines)
            if result.skipped:
                SubElement(case, "skipped", message=result.skipped)
    indent(root)
    path.parent.mkdir(parents=True, exist_ok=True)
    ElementTree(root).write(path, encoding="utf-8", xml_declaration=True)


def _totals(results: Sequence[Result]) -> dict[str, str]:
    return {
        "tests": str(len(results)),
        "failures": str(sum(bool(result.failure) for result in results)),
        "skipped": str(sum(bool(result.skipped) for result in results)),
        "time": f"{sum(result.seconds for result in results):.3f}",
    }
