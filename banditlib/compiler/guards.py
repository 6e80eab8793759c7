"""Stops a reader's compiled code at the moment when it would part from Python's.

Python's ints never overflow, and its floats raise errors where a processor gives inf or nan.
"""

import math
import operator
from collections.abc import Callable
from typing import Any

from numba import types
from numba.core import cgutils, ir

from .fields import put
from .functions import original_of
from .instances import Instance
from .numba_types import Expression, Statement, Type, Value, Variable
from .refusals import Uncompilable, message
from .rewrites import constant, is_guarded
from .shapes import FittingLower

INT_LIMIT = 2.0**63
CHECKED = {"add": "sadd", "sub": "ssub", "mul": "smul"}  # LLVM's forms that report overflow
TO_INT = ("int", "round", "floor", "ceil", "trunc")
OVERFLOW = "an int outgrows 64 bits.", "Use a float."
NO_INT = "a float is nan, or too large for an int of 64 bits.", "Test it first."
BY_ZERO = "it divides by zero.", "Test for zero first."
NO_NUMBER = "Python raises an error here, or gives no real number.", "Test the values first."
NEGATIVE_POWER = "an int has a negative power.", "Make the base a float, as in 2.0 ** -n."
HALFWAY = "Python and NumPy round this float differently.", "Use np.round."
LOST_ERROR = "an error arose within try, and cannot be passed on.", "Take the try away to see it."


class GuardedLower(FittingLower):
    """Turns statements into LLVM's instructions, and adds the guards."""

    def init(self) -> None:
        super().init()
        # Without this mark, Numba 0.62 counts no references in a method that only keeps an array.
        self.module.add_named_metadata("numba_args_may_always_need_nrt", [self.fndesc.qualname])
        self.original = original_of(self.func_ir.func_id.func)
        self.guarded = is_guarded(self.original, self.fndesc.argtypes)

    def lower_inst(self, inst: Statement) -> Value:
        if isinstance(inst, ir.StaticRaise) and "op code RERAISE" in str(inst.exc_args):
            self.refuse_if(cgutils.true_bit, LOST_ERROR)  # Numba would report a fault of its own
        owner = self.typeof(inst.target.name) if isinstance(inst, ir.SetAttr) else None
        if not isinstance(owner, Instance):
            return super().lower_inst(inst)
        pointer, value = self.loadvar(inst.target.name), self.loadvar(inst.value.name)
        given = self.typeof(inst.value.name)
        return put(self.context, self.builder, owner.plan, pointer, inst.attr, given, value)

    def refuse_if(self, condition: Value, why: tuple[str, str]) -> None:
        with cgutils.if_unlikely(self.builder, condition):
            text = message(*why, self.original, self.loc.line)
            self.call_conv.return_user_exc(self.builder, Uncompilable, (text,))

    def number(self, variable: Variable, kind: Type = types.float64) -> Value:
        value = self.loadvar(variable.name)
        return self.context.cast(self.builder, value, self.typeof(variable.name), kind)

    def beyond(self, value: Value, limit: float) -> Value:
        """Whether a float is nan, or at least ``limit`` in size."""
        above = self.builder.fcmp_unordered(">=", value, value.type(limit))
        return self.builder.or_(above, self.builder.fcmp_ordered("<=", value, value.type(-limit)))

    def lower_binop(self, resty: Type, expr: Expression, op: Callable[..., object]) -> Value:
        call_type = self.fndesc.calltypes[expr]
        numbers = all(isinstance(kind, types.Number | types.Boolean) for kind in call_type.args)
        if not (self.guarded and numbers):
            return super().lower_binop(resty, expr, op)
        builder, name = self.builder, (expr.immutable_fn if "inplace" in expr.op else op).__name__
        whole = isinstance(call_type.return_type, types.Integer)
        strict = not (self.from_numpy(expr.lhs) or self.from_numpy(expr.rhs))
        left, right = self.number(expr.lhs), self.number(expr.rhs)
        if whole and name in CHECKED:
            operands = (self.number(variable, types.int64) for variable in (expr.lhs, expr.rhs))
            outcome = getattr(builder, f"{CHECKED[name]}_with_overflow")(*operands)
            self.refuse_if(builder.extract_value(outcome, 1), OVERFLOW)
        elif name in ("truediv", "floordiv", "mod") and strict:
            self.refuse_if(builder.fcmp_ordered("==", right, right.type(0)), BY_ZERO)
        elif name in ("pow", "lshift"):
            pow_ = builder.module.declare_intrinsic("llvm.pow", [left.type])
            power = builder.call(pow_, [left if name == "pow" else left.type(2), right])
            if whole:
                self.refuse_if(builder.fcmp_ordered("<", right, right.type(0)), NEGATIVE_POWER)
                size = power if name == "pow" else builder.fmul(left, power)
                self.refuse_if(self.beyond(size, INT_LIMIT), OVERFLOW)
            else:  # Numba would multiply repeatedly, which rounds differently
                if strict:
                    self.require_number(power, [left, right])
                return self.context.cast(builder, power, types.float64, resty)
        return super().lower_binop(resty, expr, op)

    def lower_call(self, resty: Type, expr: Expression) -> Value:
        callee: Any = constant(self.func_ir, expr.func) if self.guarded else None
        kinds = [types.unliteral(self.typeof(argument.name)) for argument in expr.args]
        module = getattr(callee, "__module__", None)
        if module not in ("math", "builtins") or not all(k in types.number_domain for k in kinds):
            return super().lower_call(resty, expr)
        arguments = [self.number(argument) for argument in expr.args]
        if callee.__name__ in TO_INT and kinds == [types.float64]:
            self.refuse_if(self.beyond(arguments[0], INT_LIMIT), NO_INT)
        to_places = callee is round and kinds == [types.float64, types.int64]
        if to_places and not self.from_numpy(expr.args[0]):
            self.refuse_if(self.is_halfway(*arguments), HALFWAY)
        result = super().lower_call(resty, expr)
        if module == "math" and resty == types.float64:
            self.require_number(result, arguments)
        return result

    def is_halfway(self, value: Value, places: Value) -> Value:
        """Whether shifting the point leaves a half, as 2.675 * 100 does. Python sees 2.67499..."""
        builder, kind = self.builder, value.type
        power = builder.module.declare_intrinsic("llvm.pow", [kind])
        floor = builder.module.declare_intrinsic("llvm.floor", [kind])
        shifted = builder.fmul(value, builder.call(power, [kind(10), places]))
        fraction = builder.fsub(shifted, builder.call(floor, [shifted]))
        return builder.fcmp_ordered("==", fraction, kind(0.5))

    def require_number(self, result: Value, arguments: list[Any]) -> None:
        """Python raises an error where numbers give nan, or finite numbers give infinity."""
        builder = self.builder
        is_nan, is_infinite = (
            builder.fcmp_unordered("uno", result, result),
            self.beyond(result, math.inf),
        )
        for argument in arguments:
            is_nan = builder.and_(is_nan, builder.fcmp_ordered("ord", argument, argument))
            is_infinite = builder.and_(is_infinite, builder.not_(self.beyond(argument, math.inf)))
        self.refuse_if(builder.or_(is_nan, is_infinite), NO_NUMBER)

    def from_numpy(self, variable: Variable, seen: frozenset[str] = frozenset()) -> bool:
        """Whether a number is surely one of NumPy's, which give inf and nan as processors do."""
        sources = self.func_ir._definitions.get(variable.name, [])
        if variable.name in seen or not sources:
            return False
        return all(self.gives_numpy(source, seen | {variable.name}) for source in sources)

    def gives_numpy(self, source: Expression | Variable, seen: frozenset[str]) -> bool:
        if isinstance(source, ir.Var):
            return self.from_numpy(source, seen)
        op = source.op if isinstance(source, ir.Expr) else None
        if op in ("getitem", "static_getitem"):
            return type(self.typeof(source.value.name)) is types.Array  # and not a list
        if op == "call":
            callee = constant(self.func_ir, source.func)
            if getattr(callee, "__name__", "") in ("present", "unshared"):
                return self.from_numpy(source.args[0], seen)
            bound = getattr(self.typeof(source.func.name), "this", None)
            return type(bound) is types.Array or getattr(callee, "__module__", "") == "numpy"
        arithmetic = op in ("binop", "inplace_binop", "unary") and source.fn is not operator.not_
        return arithmetic and any(self.from_numpy(part, seen) for part in source.list_vars())
