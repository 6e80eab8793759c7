"""Changes to a function before Numba works out its types. None changes what the function does."""

from collections.abc import Sequence
from types import FunctionType, ModuleType
from typing import Any

import numpy as np
from numba.core import ir, ir_utils

from .. import choice
from ..choice import argmax, categorical, softmax
from ..introspection import home, module_of
from . import replacements, shortcuts
from .functions import is_ours, jit, original_of
from .instances import Instance
from .numba_types import Compilation, Expression, Function, Type, Variable
from .refusals import Uncompilable, line_of_own_draw, message

LACKING = {np.array: replacements.array_copy, np.clip: replacements.clip}
DTYPES = {int: np.int64, bool: np.bool_}
TAKE_LISTS = {"argmax", "argmin", "max", "min", "sum", "mean", "std", "exp", "log", "sqrt"}
UNHINTED = (shortcuts.__name__, choice.__name__)  # the hint itself, and categorical's last resort
DECIDED_EARLY = "Numba would answer this once, while compiling."
DIFFERENT = {
    hasattr: (DECIDED_EARLY, "Give the attribute a first value, such as None, and test that."),
    getattr: (DECIDED_EARLY, "Give the attribute a first value, and name it directly."),
    isinstance: (DECIDED_EARLY, "Keep a flag that says which case it is."),
}


def definition(function: Function, variable: Variable) -> Any:
    return ir_utils.guard(ir_utils.get_definition, function, variable)


def constant(function: Function, variable: Variable) -> Any:
    """The function, class or module that a variable names, or None."""
    source = definition(function, variable)
    if isinstance(source, ir.Global | ir.FreeVar):
        return original_of(source.value)
    if isinstance(source, ir.Expr) and source.op == "getattr":
        module = constant(function, source.value)
        if isinstance(module, ModuleType):
            return original_of(getattr(module, source.attr, None))
    return None


def is_guarded(function: FunctionType, kinds: Sequence[Type]) -> bool:
    """Whether a function is a reader's, or a method that a reader's class inherits."""
    owner = kinds[0] if kinds else None
    return not is_ours(function) or (isinstance(owner, Instance) and not owner.plan.trusted)


class Rewriter:
    """Goes through a function's statements, and may put new ones before each."""

    def __init__(self, state: Compilation) -> None:
        self.function, self.original = state.func_ir, original_of(state.func_id.func)
        self.readers = not is_ours(self.original)
        owner = state.args[0] if state.args else None
        self.trusted = isinstance(owner, Instance) and owner.plan.trusted
        self.guarded = is_guarded(self.original, state.args)
        self.spare_is_free = self.trusted

    def run(self) -> None:
        for block in self.function.blocks.values():
            self.block, statements, block.body = block, block.body, []
            for statement in statements:
                self.loc = statement.loc
                if isinstance(statement, ir.Assign) and isinstance(statement.value, ir.Expr):
                    statement.value = self.expression(statement.value)
                elif isinstance(statement, ir.SetItem) and self.readers:
                    statement.target = self.present(statement.target)
                    statement.index = self.present(statement.index)
                self.block.body.append(statement)
        self.function._definitions = ir_utils.build_definitions(self.function.blocks)

    def assign(self, value: object) -> Variable:
        variable = self.block.scope.redefine("$rewritten", self.loc)
        self.block.body.append(ir.Assign(value, variable, self.loc))
        return variable

    def name(self, function: object) -> Variable:
        return self.assign(ir.Global("replacement", function, self.loc))

    def call(self, function: object, *arguments: Variable) -> Expression:
        return ir.Expr.call(self.name(function), list(arguments), (), self.loc)

    def expression(self, value: Expression) -> Expression:
        if self.readers:
            self.readers_expression(value)
        if value.op != "call":
            return value
        callee = constant(self.function, value.func)
        if callee is softmax and self.trusted and self.original.__name__ == "policy":
            value.func = self.name(jit(shortcuts.policy_softmax))
            value.kws = [("owner", self.spare())]
        elif callee is original_of(shortcuts.dot) and self.trusted:
            value.kws = [("owner", self.spare())]
        elif callee is np.empty and self.original is softmax:
            value.func = self.name(shortcuts.empty)
        elif callee is float:
            value.func = self.name(replacements.as_float)
        elif callee is int and not self.guarded:
            value.func = self.name(replacements.as_int)
        elif callee is argmax and module_of(self.original) not in UNHINTED:
            value.func = self.name(shortcuts.hinted(argmax))
        elif callee is categorical and self.trusted:
            value.func = self.name(jit(shortcuts.policy_draw))
        return value

    def spare(self) -> Variable:
        """The object whose spare room a vector may use: ``self``, but once in a method."""
        free, self.spare_is_free = self.spare_is_free, False
        first = self.block.scope.get_exact(self.function.arg_names[0])
        return first if free else self.assign(ir.Const(None, self.loc))

    def readers_expression(self, value: Expression) -> None:
        if value.op == "inplace_binop":
            value.rhs = self.assign(self.call(replacements.unshared, value.rhs))
        elif value.op == "getitem":
            value.value, value.index = self.present(value.value), self.present(value.index)
        elif value.op == "getiter" or (value.op == "getattr" and value.value.is_temp):
            value.value = self.present(value.value)
        elif value.op == "call":
            self.readers_call(value)

    def readers_call(self, call: Expression) -> None:
        callee, source = constant(self.function, call.func), definition(self.function, call.func)
        method = source.attr if isinstance(source, ir.Expr) and source.op == "getattr" else ""
        why = lookup(DIFFERENT, callee)
        if method == "argsort" and "kind" not in dict(call.kws):
            why = "Numba would put ties in another order.", 'Pass kind="mergesort".'
        if why:
            raise Uncompilable(message(why[0], why[1], self.original, self.loc.line))
        if callee is not None and (not hasattr(callee, "__globals__") or not_readers(callee)):
            call.args = [self.present(argument) for argument in call.args]
        if (callee is max or callee is min) and len(call.args) == 1:
            call.args = [self.assign(self.call(replacements.not_empty, *call.args))]
        if isinstance(callee, np.ufunc) or getattr(callee, "__module__", "") == "numpy":
            call.args = [self.dtype(argument) for argument in call.args]
            call.kws = [(name, self.dtype(argument)) for name, argument in call.kws]
            if call.args and getattr(callee, "__name__", "") in TAKE_LISTS:
                call.args[0] = self.assign(self.call(replacements.as_array, call.args[0]))
        if replacement := lookup(LACKING, callee):
            call.func = self.name(replacement)

    def dtype(self, variable: Variable) -> Variable:
        """Numba does not take ``int`` for ``np.int64``."""
        dtype = lookup(DTYPES, constant(self.function, variable))
        return variable if dtype is None else self.name(dtype)

    def present(self, variable: Variable) -> Variable:
        """A variable in a place where None would be an error, typed as never being None."""
        source = definition(self.function, variable)
        if isinstance(source, ir.Expr) and source.op == "build_tuple" and variable.is_temp:
            items = [self.present(item) for item in source.items]
            return self.assign(ir.Expr.build_tuple(items, self.loc))
        doubtful = source.op == "getattr" if isinstance(source, ir.Expr) else not variable.is_temp
        if doubtful and constant(self.function, variable) is None:
            return self.assign(self.call(replacements.present, variable))
        return variable


def not_readers(function: FunctionType) -> bool:
    return home(function) in ("banditlib", "numpy")


def lookup(table: dict[Any, Any], key: object) -> Any:
    """``table.get(key)``, for a key that may be an array, which has no hash."""
    try:
        return table.get(key)
    except TypeError:
        return None


def rewrite(state: Compilation) -> None:
    rewriter = Rewriter(state)
    if rewriter.readers and (line := line_of_own_draw(rewriter.original)):
        why = "it draws from a global random generator.", "Draw from the rng argument instead."
        raise Uncompilable(message(*why, rewriter.original, line))
    rewriter.run()
