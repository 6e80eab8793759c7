"""Numba's steps from bytecode to machine code, with ours among them.

They apply to our copies of functions alone, so other code that uses Numba is not affected.
"""

from collections.abc import Callable
from types import FunctionType
from typing import Any

from numba.core import compiler, ir_utils, typed_passes, untyped_passes
from numba.core.compiler_machinery import FunctionPass, PassManager, register_pass

from ..introspection import instructions
from .branches import remove_branches
from .checks import TooNarrow, check_types
from .functions import is_ours, original_of
from .guards import GuardedLower
from .inheritance import resolve_super
from .libraries import Finished, Part, Whole
from .lookups import Lookups
from .numba_types import Compilation
from .refusals import Uncompilable, explain
from .rewrites import rewrite
from .statements import is_counted
from .unassigned import guard_unassigned


def as_pass(step: Callable[[Any], None]) -> type:
    @register_pass(mutates_CFG=False, analysis_only=False)
    class Pass(FunctionPass):
        _name = f"banditlib_{step.__name__}"

        def __init__(self) -> None:
            super().__init__()

        def run_pass(self, state: Compilation) -> bool:
            step(state)
            return True

    return Pass


@register_pass(mutates_CFG=True, analysis_only=False)
class GuardedLowering(typed_passes.NativeLowering):
    _name = "banditlib_lowering"
    lowering_class = GuardedLower


def strip_phis(state: Compilation) -> None:
    """Numba's pass, without its search for where each variable's life ends."""
    state.func_ir = typed_passes.PreLowerStripPhis()._strip_phi_nodes(state.func_ir)
    state.func_ir._definitions = ir_utils.build_definitions(state.func_ir.blocks)


def end_lives(state: Compilation) -> None:
    """That search, which matters only if some variable has memory to free."""
    if any(map(is_counted, state.typemap.values())):
        ir_utils.check_and_legalize_ir(state.func_ir, state.flags)


UNTYPED = [as_pass(step) for step in (rewrite, guard_unassigned, remove_branches)]
CHECK_TYPES = as_pass(check_types)
FOR_ALL = {typed_passes.NativeLowering: GuardedLowering}  # what takes the place of Numba's steps
FOR_SIMPLE = FOR_ALL | {
    typed_passes.PreLowerStripPhis: as_pass(strip_phis),
    typed_passes.IRLegalization: as_pass(end_lives),
}
IDLE = {  # steps that would look through a simple function, and find nothing to do
    untyped_passes.IRProcessing,
    untyped_passes.WithLifting,
    untyped_passes.RewriteSemanticConstants,
    typed_passes.NoPythonSupportedFeatureValidation,
    untyped_passes.InlineClosureLikes,
    untyped_passes.MakeFunctionToJitFunction,
    untyped_passes.InlineInlinables,
    untyped_passes.FindLiterallyCalls,
    untyped_passes.LiteralUnroll,
    untyped_passes.LiteralPropagationSubPipelinePass,
    typed_passes.InlineOverloads,
    typed_passes.NopythonRewrites,
    typed_passes.AnnotateTypes,
    typed_passes.DumpParforDiagnostics,
}


def is_simple(function: FunctionType) -> bool:
    """Whether this is the library's, and holds no lambda or comprehension."""
    inner = any(
        step.opname in ("MAKE_FUNCTION", "LIST_APPEND") for step in instructions(function.__code__)
    )
    return is_ours(function) and not inner


class Steps(PassManager):
    """Runs the passes without Numba's timers, events and checks around each."""

    def _runPass(self, index: int, step: FunctionPass, state: Compilation) -> None:
        step.analysis = self._analysis
        step.run_pass(state)


class Pipeline(compiler.CompilerBase):
    def define_pipelines(self) -> list[Any]:
        state = self.state
        resolve_super(state)
        inner = state.flags.no_cpython_wrapper
        kind = Whole if not inner else Part if state.flags.forceinline else Finished
        state.library = kind(state.targetctx.codegen(), state.func_id.func_qualname)
        state.library.enable_object_caching()
        state.typingctx = Lookups(state.typingctx, str(state.flags.fastmath))
        state.targetctx = state.targetctx.subtarget(typing_context=state.typingctx)
        if inner:  # Numba needs an entry point only as a name: any new builtin will do
            state.targetctx = state.targetctx.subtarget(get_executable=lambda *_: object().__dir__)
        passes = compiler.DefaultPassBuilder.define_nopython_pipeline(state)
        for step in reversed(UNTYPED):
            passes.add_pass_after(step, untyped_passes.InlineClosureLikes)
        passes.add_pass_after(CHECK_TYPES, typed_passes.PreLowerStripPhis)
        ours, idle = (FOR_SIMPLE, IDLE) if is_simple(state.func_id.func) else (FOR_ALL, set())
        steps = Steps(passes.pipeline_name)
        steps.passes = [(ours.get(step, step), w) for step, w in passes.passes if step not in idle]
        steps.finalize()
        return [steps]

    def compile_extra(self, function: FunctionType) -> Any:
        """A failure is blamed on the innermost line that the reader wrote."""
        try:
            return super().compile_extra(function)
        except (Uncompilable, TooNarrow):
            raise
        except Exception as error:  # Numba fails in many ways, not all of them NumbaErrors
            if is_ours(function):
                raise
            raise explain(error, original_of(function)) from None
