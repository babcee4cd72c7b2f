"""Following every path through a bot's steps, to find what would go wrong on one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from bot.config.fields import Localised
from bot.config.schema import Config
from bot.config.steps import Place, Step, reachable
from nlu.values.placeholders import PLACEHOLDER, format_problem

_DEEPEST = 20


@dataclass(frozen=True)
class _Known:
    """What holds on every path to a step."""

    values: frozenset[str] = frozenset()
    has_answer: bool = False
    is_confirmed: bool = False
    # The flows that have been entered since the last question, each with the values that were known then.
    entered: frozenset[tuple[str, frozenset[str]]] = frozenset()


def step_problems(config: Config) -> list[tuple[Place, str]]:
    walk = _Walk(config)
    for place, destination in config.placed_destinations:
        walk.through(destination.steps, (*place, "steps"), _Known(), ())
        asked = {
            *destination.capture,
            *(name for step in reachable(destination.steps, config.flows) for name in step.ask),
        }
        for name in destination.cues.keys() - asked:
            walk.problems[(*place, "cues"), f"It never asks for {name}. Remove that"] = None
    every = [step for each in config.destinations for step in each.steps]
    idle = config.flows.keys() - {step.run for step in reachable(every, config.flows)}
    return [
        *walk.problems,
        *((("flows", name), "No step runs this. Add `run` somewhere, or remove it") for name in sorted(idle)),
    ]


class _Walk:
    def __init__(self, config: Config) -> None:
        self._config = config
        self.problems: dict[tuple[Place, str], None] = {}
        self._results: dict[tuple[str, _Known], _Known | None] = {}

    def through(
        self, steps: Sequence[Step], place: Place, known: _Known | None, running: tuple[str, ...]
    ) -> _Known | None:
        """What is known afterwards. None if the call has ended by then."""
        for at, step in enumerate(steps):
            if not known:
                self.problems[(*place, at), "This step can never be reached. Remove it, or move it up"] = None
                break
            self.problems |= dict.fromkeys(((*place, at), problem) for problem in self._faults(step, known))
            known = self._after(step, (*place, at), known, running)
        return known

    def _faults(self, step: Step, known: _Known) -> list[str]:
        config, named = self._config, (*step.ask, *step.forget, *step.verify)
        faults = [f"{name} is not under `values`. Add it there" for name in named if name not in config.values]
        for at, name in enumerate(step.ask):
            if value := config.values.get(name):
                faults += self._unset(value.ask, replace(known, values=known.values.union(step.ask[:at])))
                if value.choices_from and not known.has_answer:
                    faults.append(f"{name} takes its choices from the service. Put a `lookup` before it")
        faults += self._unset(step.wording, known)
        if (step.lookup or step.call) and not config.service:
            faults.append("It calls a service, and there is none. Add `service: {url: ...}`")
        if step.call and not known.is_confirmed:
            faults.append("A `call` changes something, so a `confirm` must come after the last `ask` before it")
        if (step.verify or (step.if_ and step.if_.reply)) and not known.has_answer and not self._has_texts:
            faults.append("It needs the service's answer. Put a `lookup` before it")
        if step.if_ and (name := step.if_.value or "") and name not in config.values and not known.has_answer:
            faults.append(f"{name} is not under `values`, and the service has not been asked. Correct the name")
        if step.run and step.run not in config.flows:
            faults.append(f"{step.run} is not under `flows`. Add it there")
        return faults

    @property
    def _has_texts(self) -> bool:
        return any(step.text for _, step in self._config.placed_steps)

    def _unset(self, wording: Localised, known: _Known) -> list[str]:
        faults = []
        for found in (found for each in wording.values() for found in PLACEHOLDER.finditer(each.text)):
            value = self._config.values.get(found[1])
            if value and value.secret:
                faults.append(f"{found[0]} is secret. Take it out of the text")
            elif found[1] not in known.values and (value or not known.has_answer):
                faults.append(f"{found[0]} may not be set here. Put {'an `ask`' if value else 'a `lookup`'} before it")
            if problem := found[2] and format_problem(found[2]):
                faults.append(problem.removesuffix("."))
        return faults

    def _after(self, step: Step, place: Place, known: _Known, running: tuple[str, ...]) -> _Known | None:
        if step.if_:
            branches = (("then", step.then), ("else", step.else_))
            ends = [end for key, steps in branches if (end := self.through(steps, (*place, key), known, running))]
            return _on_all(ends) if ends else None
        if step.run in self._config.flows:
            return self._after_flow(str(step.run), place, known, running)
        is_question = bool(step.confirm or step.verify or set(step.ask) - known.values)
        return (
            None
            if step.ends_call
            else _Known(
                known.values.union(step.ask).difference(step.forget),
                known.has_answer or bool(step.lookup or step.call or step.text),
                bool(step.confirm) or (known.is_confirmed and not (step.ask or step.forget)),
                frozenset() if is_question else known.entered,
            )
        )

    def _after_flow(self, name: str, place: Place, known: _Known, running: tuple[str, ...]) -> _Known | None:
        if name in running and (name, known.values) in known.entered:
            fix = "Add `forget` and `ask`, or `confirm`"
            self.problems[place, f"This runs {name} again with no question between, and might never end. {fix}"] = None
        if len(running) >= _DEEPEST:
            self.problems[place, f"Flows run one another more than {_DEEPEST} deep. Join some of them"] = None
        # A second round shows what a loop does with what the first has left.
        if running.count(name) > 1 or len(running) >= _DEEPEST:
            return replace(known, values=frozenset(self._config.values), has_answer=True)
        if (name, known) not in self._results:
            inside = replace(known, entered=known.entered | {(name, known.values)})
            end = self.through(self._config.flows[name], ("flows", name), inside, (*running, name))
            self._results[name, known] = end and replace(end, entered=end.entered & known.entered)
        return self._results[name, known]


def _on_all(ends: Sequence[_Known]) -> _Known:
    return _Known(
        frozenset.intersection(*(end.values for end in ends)),
        all(end.has_answer for end in ends),
        all(end.is_confirmed for end in ends),
        frozenset.union(*(end.entered for end in ends)),
    )
