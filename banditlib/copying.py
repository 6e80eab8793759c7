"""The fresh copy that a run plays on. Nothing that the run changes reaches the original.

``copy.deepcopy`` is not enough. It leaves a lambda reading the original ``self``, gives every run
the same random numbers from a generator that the object holds, and ignores class attributes.
"""

import pickle
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from types import FunctionType
from typing import Generic, TypeVar

import numpy as np

from .introspection import is_readers, outside_values
from .packing import Packer, Unpacker, class_data, follows_copy

T = TypeVar("T")
MUTABLE = (list, dict, set, deque, np.ndarray)
OWN_PARTS = ("__defaults__", "__dict__")


def fresh_copy(thing: T) -> T:
    """A copy that shares nothing with ``thing`` that could change.

    Objects within it that refer to each other still do so. Its generators are seeded from
    ``random``, so a copy made within ``seeded_globals`` is repeatable.
    """
    return Original(thing).copy()


class Original(Generic[T]):
    """``thing`` as it is now, from which any number of fresh copies can be made quickly."""

    def __init__(self, thing: T) -> None:
        try:
            survey = Packer({}, thing)  # finds the objects, classes and functions involved
            self.attributes = {cls: class_data(cls) for cls in survey.classes}
            self.functions = readers_functions(m for c in survey.classes for m in vars(c).values())
            self.variables = outside_references(self.functions, survey)
            values = [variable.value for variable in self.variables]
            packed = Packer(survey.held, (thing, self.attributes, values))
        except (TypeError, pickle.PicklingError) as error:
            raise TypeError(
                f"an agent or bandit cannot be copied, and runs are played on copies: {error}. "
                "Keep files, locks and generator expressions out of its attributes."
            ) from None
        self.data, self.shared = packed.file.getvalue(), packed.shared

    def unpack(self) -> tuple[T, dict[type, dict[str, object]], list[object]]:
        return Unpacker(self.data, self.shared).load()  # type: ignore[no-any-return]

    def copy(self) -> T:
        return self.unpack()[0]

    def is_like(self, other: "Original[T]") -> bool:
        """Whether the two would give equal copies."""

        def parts(original: Original[T]) -> list[object]:
            return [v.tobytes() if type(v) is np.ndarray else id(v) for v in original.shared]

        return self.data == other.data and parts(self) == parts(other)

    @contextmanager
    def fresh_start(self) -> Iterator[T]:
        """A fresh copy, which takes the original's place while the body runs.

        Its classes get fresh attributes too, and a method that reaches the original through a
        global or enclosed variable finds the copy there. All is put back afterwards.
        """
        copy, attributes, values = self.unpack()
        with ExitStack() as undo:
            for cls, data in attributes.items():
                undo.callback(set_class_data, cls, self.attributes[cls])
                set_class_data(cls, data)
            for variable, value in zip(self.variables, values, strict=True):
                undo.callback(variable.set, variable.value)
                variable.set(value)
            yield copy


def set_class_data(cls: type, data: dict[str, object]) -> None:
    for name in class_data(cls).keys() - data.keys():
        delattr(cls, name)
    for name, value in data.items():
        if name not in vars(cls) or vars(cls)[name] is not value:
            setattr(cls, name, value)


class Variable:
    """A global or enclosed variable that a function uses, or else one of its ``OWN_PARTS``."""

    def __init__(self, function: FunctionType, name: str, value: object) -> None:
        self.function, self.name, self.value = function, name, value

    def __str__(self) -> str:
        return f"{self.function.__name__}.{self.name}" if self.name in OWN_PARTS else self.name

    def get(self) -> object:
        if self.name in OWN_PARTS:
            return getattr(self.function, self.name)
        return dict(outside_values(self.function))[self.name]

    def set(self, value: object) -> None:
        enclosed, cells = self.function.__code__.co_freevars, self.function.__closure__ or ()
        if self.name in OWN_PARTS:
            setattr(self.function, self.name, value)
        elif self.name in enclosed:
            cells[enclosed.index(self.name)].cell_contents = value
        else:
            self.function.__globals__[self.name] = value


def readers_functions(members: Iterable[object]) -> list[FunctionType]:
    """Those of these functions and methods that the reader wrote, and their helpers."""
    queue = [getattr(member, "fget", getattr(member, "__func__", member)) for member in members]
    found = []
    for function in queue:
        if isinstance(function, FunctionType) and function not in found and is_readers(function):
            found.append(function)
            queue += [value for _, value in outside_values(function)]
    return found


def outside_references(functions: list[FunctionType], survey: Packer) -> list[Variable]:
    """The variables through which the functions reach a run's state."""
    found = []
    for function in functions:
        if any(isinstance(value, MUTABLE) for value in function.__defaults__ or ()):
            found.append(Variable(function, "__defaults__", function.__defaults__))
        for name, value in outside_values(function):
            if follows_copy(value, survey.held):
                found.append(Variable(function, name, value))
    return found
