"""Takes two kinds of branch out of the library's code and Numba's. The numbers stay the same."""

import math
import operator
from typing import Any

from numba.core import ir, ir_utils

from . import exponential
from .functions import is_ours, jit
from .numba_types import Block, Compilation, Compiled, Function, Statement, Variable
from .rewrites import constant

SIGN_BIT = 63


def remove_branches(state: Compilation) -> None:
    function = state.func_ir
    if not is_ours(state.func_id.func):
        return
    for block in list(function.blocks.values()):
        test = block.terminator
        if isinstance(test, ir.Branch):
            yes, no = function.blocks[test.truebr], function.blocks[test.falsebr]
            if isinstance(yes.terminator, ir.Jump):
                if yes.terminator.target == test.falsebr:
                    remove_negation(block, yes)
                else:
                    remove_choice(function, block, yes, no)
    for label in ir_utils.compute_cfg_from_blocks(function.blocks).dead_nodes():
        del function.blocks[label]
    function._definitions = ir_utils.build_definitions(function.blocks)


def remove_negation(block: Block, yes: Block) -> None:
    """``if test: x = -x`` gives a normal draw its sign, which no processor can predict."""
    match yes.body:
        case [*steps, ir.Jump()] if 0 < len(steps) <= 2 and is_negation(steps[0]):
            x = steps[0].value.value
            if isinstance(steps[-1], ir.Assign) and steps[-1].target.name == x.name:
                finish(block, yes, steps[-1].target, jit(negated_if), [x])


def negated_if(condition: bool, x: float) -> Any:
    return exponential.same_bits(exponential.same_bits(x) ^ (condition != 0) << SIGN_BIT)


def is_negation(step: Statement) -> bool:
    value = getattr(step, "value", None)
    return isinstance(value, ir.Expr) and value.op == "unary" and value.fn is operator.neg


def remove_choice(function: Function, block: Block, yes: Block, no: Block) -> None:
    """Work out both sides of ``... sqrt(x) if test else y``, so that several arms go at once."""
    steps = yes.body[:-1] + no.body[:-1]
    calls = [
        constant(function, call.func) for side in (yes, no) for call in side.find_exprs("call")
    ]
    if calls == [math.sqrt] and all(isinstance(s, ir.Assign) and s.target.is_temp for s in steps):
        first, second = yes.body[-2], no.body[-2]
        if first.target.name == second.target.name:
            block.body[-1:-1] = yes.body[:-2] + no.body[:-2]
            finish(block, yes, first.target, exponential.choose, [first.value, second.value])


def finish(block: Block, yes: Block, target: Variable, callee: Compiled, values: list[Any]) -> None:
    """End the block with ``target = callee(test, *values)`` in place of its branch."""
    test = block.body.pop()
    name = block.scope.redefine("$callee", test.loc)
    call = ir.Expr.call(name, [test.cond, *values], (), test.loc)
    block.append(ir.Assign(ir.Global("callee", callee, test.loc), name, test.loc))
    block.append(ir.Assign(call, target, test.loc))
    block.append(ir.Jump(yes.terminator.target, test.loc))
