"""Lays objects out in one block of memory, which is copied afresh for every run.

A small array lies within its object, so that its size is a constant: that is much of the speed.
Any other is a reference, as in Python. That goes for an array that is large, read-only or shared,
and for one whose attribute is assigned to, so that swaps and views mean what they always do.

The library's own objects are *trusted* never to depend on two names for one array, and the test
suite holds them to it. Assigning to one of their arrays copies the values in.
"""

from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any, Literal, NamedTuple

import numpy as np

from ..introspection import home, is_library
from ..validation import NUMBERS
from .reach import Reach, digest
from .refusals import Uncompilable
from .survey import attributes, function_of, is_object, methods, survey

WORD = 8  # bytes
LARGEST_INLINE = 1024  # elements; beyond this a constant size gains nothing
SPARE_LENGTH = 64  # floats that each trusted object lends to its methods' temporary vectors
Place = tuple[str, str]  # the names of a class and of its attribute
Widened = dict[tuple[str, ...], np.dtype[Any] | None]  # a Place, perhaps with "None" or "read-only"
NOTHING = object()


class State(IntEnum):
    """The first word of a number or a reference. Its value, or the array's description, follows."""

    SET = 0
    NONE = 1
    UNSET = 2


class Field(NamedTuple):
    """How one attribute is stored."""

    storage: Literal["number", "inline", "reference", "objects"]
    dtype: str = ""
    shape: tuple[int, ...] = ()  # of a reference, only the length of this counts
    offset: int = 0
    depth: int = 0  # how many of its dimensions are lists in Python
    contiguous: bool = True
    readonly: bool = False
    rebound: bool = False  # assigning to it makes it refer to another array
    assigned: bool = False  # compiled code may assign to it
    optional: bool = False  # it may be None
    unset: bool = False  # it has no value of this kind when a run begins
    child: "Layout | None" = None


@dataclass
class Layout:
    """What compiled code may use of an object. Equal keys mean equal compiled code."""

    cls: type
    trusted: bool
    size: int
    fields: dict[str, Field] = field(default_factory=dict)
    methods: dict[str, object] = field(default_factory=dict)  # by "name@place in the MRO"
    unusable: dict[str, str] = field(default_factory=dict)
    key: str = ""


@dataclass
class Contents:
    """The bytes of an object, and the references among them that are still to be filled in."""

    data: bytearray = field(default_factory=bytearray)
    references: list[tuple[int, np.ndarray]] = field(default_factory=list)
    rebound: list[int] = field(default_factory=list)

    def extend(self, other: "Contents") -> None:
        start = len(self.data)
        self.references += [(start + offset, array) for offset, array in other.references]
        self.rebound += [start + offset for offset in other.rebound]
        self.data += other.data + bytes(-len(other.data) % WORD)


class Unusable(Exception):
    """Why an attribute cannot be stored. That matters only if compiled code then uses it."""


def summary(fields: dict[str, Field]) -> Hashable:
    return tuple((name, *f[:-1], f.child and f.child.key) for name, f in fields.items())


def root_of(array: np.ndarray) -> np.ndarray:
    return root_of(array.base) if isinstance(array.base, np.ndarray) else array


def parts_of(value: object) -> list[Any]:
    """The lists and arrays that make up a value, which two attributes might share."""
    if isinstance(value, np.ndarray):
        return [root_of(value)] if value.flags.writeable else []
    if not isinstance(value, list | tuple):
        return []
    nested = value and isinstance(value[0], list | tuple | np.ndarray)
    inner = [part for item in value for part in parts_of(item)] if nested else []
    return [value, *inner] if isinstance(value, list) else inner


class Planner:
    """Lays out the agent and the bandit that ``holder`` has as attributes."""

    def __init__(self, holder: object, loop: Reach, widened: Widened) -> None:
        self.widened, self.placed = widened, {id(thing) for thing in vars(holder).values()}
        self.reaches = {name: loop.copy() for name in vars(holder)}
        holders, ours = Counter[int](), Counter[int]()
        for name, reach in self.reaches.items():
            objects = survey(vars(holder)[name], reach)
            reach.all_library &= is_library(vars(holder)[name])
            values = [v for item in objects for v in attributes(item, reach.names).values()]
            parts = [id(part) for value in values for part in parts_of(value)]
            (ours if reach.all_library else holders).update(parts)
        self.shared = {part for part, times in holders.items() if times + ours[part] > 1}
        self.constants = {id(root_of(a)) for r in self.reaches.values() for a in r.arrays}
        self.all_library = all(reach.all_library for reach in self.reaches.values())

    def lay_out_holder(self, first: object, later: object) -> tuple[Layout, Contents]:
        layout, contents = Layout(type(first), False, 0), Contents()
        for name, reach in self.reaches.items():
            child, part = self.lay_out(vars(first)[name], vars(later)[name], reach)
            layout.fields[name] = Field("objects", offset=len(contents.data), child=child)
            contents.extend(part)
        layout.size, layout.key = len(contents.data), digest(summary(layout.fields))
        return layout, contents

    def lay_out(self, thing: object, later: object, reach: Reach) -> tuple[Layout, Contents]:
        if hasattr(type(thing), "obstacle") and home(type(thing)) == "banditlib":
            raise Uncompilable(f"{thing.obstacle}.")  # type: ignore[attr-defined]
        layout = Layout(type(thing), reach.all_library, 0)
        contents = Contents(bytearray(WORD * (SPARE_LENGTH if layout.trusted else 1)))
        now = attributes(thing, reach.names)
        then = attributes(later, reach.names & reach.stored | now.keys())
        for name in sorted(now.keys() | then.keys()):
            try:
                values = now.get(name, NOTHING), then.get(name, NOTHING)
                stored, part = self.store(layout, name, *values, reach)
            except Unusable as why:
                layout.unusable[name] = str(why)
            else:
                layout.fields[name] = stored._replace(offset=len(contents.data))
                contents.extend(part)
        traces = []
        for place, name, member in methods(layout.cls, reach.names):
            layout.methods[f"{name}@{place}"] = member
            traces.append(
                (name, str(place), type(member).__name__, reach.trace(function_of(member)))
            )
        layout.size = len(contents.data)
        described = (
            layout.cls.__qualname__,
            layout.trusted,
            summary(layout.fields),
            *layout.unusable,
        )
        layout.key = digest((*described, *traces))
        return layout, contents

    def store(
        self, layout: Layout, name: str, first: Any, later: Any, reach: Reach
    ) -> tuple[Field, Contents]:
        """One attribute, from its value when a run begins and its value after some play."""
        items = first if isinstance(first, list | tuple) else [first]
        if items and is_object(items[0]):
            return self.store_objects(first, later, reach)
        assigned, place = name in reach.stored, (layout.cls.__qualname__, name)
        model = later if assigned and later is not NOTHING and later is not None else first
        # A store of a float will widen an int. The library's None stands in for a float.
        array = as_array((0.0 if layout.trusted else 0) if model is None else model)
        if alike(first, model):
            state = State.SET
            array = as_array(first).astype(np.result_type(as_array(first), array), copy=False)
        elif first is None:
            state = State.NONE
        else:  # the library's reset gives such an attribute its value before any use
            state = State.SET if layout.trusted else State.UNSET
        if (wider := self.widened.get(place)) is not None:
            array = array.astype(np.promote_types(array.dtype, wider))
        optional = first is None or later is None or name in reach.optional
        stored = Field(
            "number",
            array.dtype.str,
            depth=0 if layout.trusted else depth_of(model),
            assigned=assigned,
            rebound=assigned and array.ndim > 0 and not layout.trusted,
            optional=optional or (*place, "None") in self.widened,
            unset=state is State.UNSET,
        )
        if array.ndim == 0:
            return stored, Contents(bytearray(np.int64(state).tobytes() + array.tobytes()))

        parts = {id(part) for part in parts_of(first)}
        if parts & self.constants or (stored.depth and parts & self.shared):
            raise Unusable("has another name, or repeats a row as [row] * k does. Make copies")
        readonly = not array.flags.writeable and not (assigned and layout.trusted)
        if stored.rebound and isinstance(model, np.ndarray):
            readonly |= not model.flags.writeable or (*place, "read-only") in self.widened
        in_place = readonly or bool(parts & self.shared)
        large = array.size > LARGEST_INLINE or hasattr(layout.cls, "any_size")
        if not (in_place or large or stored.rebound or stored.optional):
            inline = stored._replace(storage="inline", shape=array.shape)
            return inline, Contents(bytearray(array.tobytes()))
        array = array if in_place else np.array(array, order="C")  # without the rest of its base
        return reference(stored._replace(readonly=readonly), state, array)

    def store_objects(self, first: Any, later: Any, reach: Reach) -> tuple[Field, Contents]:
        listed = isinstance(first, list | tuple)
        items, laters = (first, later) if listed else ([first], [later])
        if not (isinstance(laters, list | tuple) and len(laters) == len(items)):
            raise Unusable("is a list of objects whose length changes")
        children, contents = [], Contents()
        for item, other in zip(items, laters, strict=True):
            if id(item) in self.placed:
                raise Unusable("is an object that is also held elsewhere, as an oracle's bandit is")
            self.placed.add(id(item))
            child, part = self.lay_out(item, other if type(other) is type(item) else item, reach)
            children.append(child)
            contents.extend(part)
        if any(child.key != children[0].key for child in children):
            raise Unusable("holds objects that differ in class or in attributes")
        return Field("objects", shape=(len(items),) * listed, child=children[0]), contents


def reference(stored: Field, state: State, array: np.ndarray) -> tuple[Field, Contents]:
    """Its words are the state, the array's owner, its address, its shape and its strides."""
    contiguous = array.flags.c_contiguous and not stored.rebound
    stored = stored._replace(storage="reference", shape=(0,) * array.ndim, contiguous=contiguous)
    words = bytearray(np.array([state, 0, 0, *array.shape, *array.strides], np.int64).tobytes())
    return stored, Contents(words, [(2 * WORD, array)], [WORD] if stored.rebound else [])


def as_array(value: object) -> np.ndarray:
    """A number, an array, or a list of them, as an array. An array is not copied."""
    if not isinstance(value, (np.ndarray, list, tuple, *NUMBERS)):
        raise Unusable(f"is a {type(value).__name__}")
    try:
        array = np.asarray(value)
    except ValueError:
        raise Unusable("holds lists of different lengths") from None
    if array.dtype.kind not in "biuf":
        raise Unusable("holds things other than 64-bit numbers")
    if isinstance(value, list) and not array.size:
        raise Unusable("starts empty")
    return array


def depth_of(value: object) -> int:
    return 1 + depth_of(value[0]) if isinstance(value, list | tuple) and value else 0


def alike(first: object, later: object) -> bool:
    """Whether one field can hold both values, and treat each as Python would."""
    try:
        a, b = as_array(first), as_array(later)
    except Unusable:
        if first is later and first is not None:
            raise
        return False
    exact = isinstance(first, np.ndarray)  # the type of an array's elements cannot be widened
    return (a.ndim, depth_of(first)) == (b.ndim, depth_of(later)) and (
        a.dtype == b.dtype or not exact
    )
