"""Raises NumPy's errors for shapes that do not fit, where Numba would go on with other numbers."""

import numpy as np
from numba import types
from numba.core import cgutils, ir

from .numba_types import Expression, Statement, Type, Value, Variable
from .rewrites import constant
from .statements import BriefLower, index_of

WRONG_MASK = IndexError, ("boolean index did not match indexed array",)
BEYOND_FLAT = IndexError, ("an index of flat must be from 0 to the size - 1",)
NO_BROADCAST = ValueError, ("operands could not be broadcast to the shape of the output",)


def is_mask(kind: Type) -> bool:
    return isinstance(kind, types.Array) and kind.dtype == types.boolean


def axes_taken(kind: Type) -> int:
    """By one part of an index. An ellipsis also takes those that are left over."""
    return int(kind.ndim if is_mask(kind) else kind not in (types.none, types.ellipsis))


class FittingLower(BriefLower):
    def lower_inst(self, inst: Statement) -> Value:
        if isinstance(inst, ir.SetItem | ir.StaticSetItem):
            self.check_index(inst.target, index_of(inst))
        return super().lower_inst(inst)

    def lower_expr(self, resty: Type, expr: Expression) -> Value:
        if expr.op in ("getitem", "static_getitem"):
            self.check_index(expr.value, index_of(expr))
        elif expr.op == "inplace_binop":
            self.check_output(expr.lhs, [expr.rhs])
        elif expr.op == "call" and isinstance(ufunc := constant(self.func_ir, expr.func), np.ufunc):
            for output in expr.args[ufunc.nin :]:
                self.check_output(output, expr.args[: ufunc.nin])
        return super().lower_expr(resty, expr)

    def raise_if(self, condition: Value, error: tuple[type, tuple[str]]) -> None:
        with cgutils.if_unlikely(self.builder, condition):
            self.call_conv.return_user_exc(self.builder, *error)

    def length(self, array: Variable, axis: int) -> Value:
        return self.part(self.kind(array), self.loadvar(array.name), "shape", axis)

    def check_index(self, container: Variable, index: Variable) -> None:
        array = self.kind(container)
        if index and isinstance(array, types.NumpyFlatType):
            size = self.context.get_function(len, types.intp(array))
            place = self._cast_var(index, types.intp)
            limit = size(self.builder, [self.loadvar(container.name)])
            self.raise_if(self.builder.icmp_unsigned(">=", place, limit), BEYOND_FLAT)
        elif index and isinstance(array, types.Array):
            self.check_masks(container, index)

    def check_masks(self, array: Variable, index: Variable) -> None:
        """A mask must be as long as each axis that it stands for."""
        several = isinstance(self.kind(index), types.BaseTuple)
        kinds = [*self.kind(index)] if several else [self.kind(index)]
        axis, left_over = 0, self.kind(array).ndim - sum(map(axes_taken, kinds))
        for place, kind in enumerate(kinds):
            for own in range(kind.ndim if is_mask(kind) else 0):
                given = self.loadvar(index.name)
                mask = self.builder.extract_value(given, place) if several else given
                lengths = self.part(kind, mask, "shape", own), self.length(array, axis + own)
                self.raise_if(self.builder.icmp_signed("!=", *lengths), WRONG_MASK)
            axis += left_over if kind == types.ellipsis else axes_taken(kind)

    def check_output(self, output: Variable, inputs: list[Variable]) -> None:
        """From the last axis back, an input must be as long as the output, or of length 1."""
        builder, target = self.builder, self.kind(output)
        for given in inputs:
            kind = self.kind(given)
            if isinstance(target, types.Array) and isinstance(kind, types.Array):
                for back in range(1, min(kind.ndim, target.ndim) + 1):
                    found = self.length(given, kind.ndim - back)
                    allowed = self.length(output, target.ndim - back), found.type(1)
                    differs = (builder.icmp_signed("!=", found, length) for length in allowed)
                    self.raise_if(builder.and_(*differs), NO_BROADCAST)
