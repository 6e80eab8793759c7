"""How much LLVM does to each function's code, and when. Numba would optimise every one in full."""

from llvmlite import binding as llvm
from numba.core.codegen import JITCodeLibrary


class Part(JITCodeLibrary):
    """A function that is inlined wherever it is called, so it is only tidied."""

    callees: frozenset["Part"] = frozenset()  # at any depth

    def finalize(self) -> None:
        module = self._final_module
        for library in dict.fromkeys(self._linking_libraries):
            if isinstance(library, Part):
                self.callees |= {library, *library.callees}
            if not isinstance(library, Finished):
                module.link_in(library._get_module_for_linking(), preserve=True)
        self.improve()

    def improve(self) -> None:
        self.tidy()
        self._finalized = True

    def tidy(self) -> None:
        """Inline, and drop the reference counts that would keep a loop from being widened."""
        passes, builder = self._codegen._module_pass_manager(opt=0)
        passes.add_global_dead_code_eliminate_pass()
        passes.add_sroa_pass()
        passes.add_jump_threading_pass()
        passes.add_instruction_combine_pass()
        passes.add_simplify_cfg_pass()
        passes.add_refprune_pass()
        passes.run(self._final_module, builder)

    def optimize(self, unrolling: bool) -> None:
        self.tidy()
        options = llvm.create_pipeline_tuning_options(speed_level=2)
        options.loop_vectorization = options.slp_vectorization = True
        options.loop_unrolling = unrolling
        builder = llvm.create_pass_builder(self._codegen._tm, options)
        passes = builder.getModulePassManager()
        passes.add_refprune_pass()
        passes.run(self._final_module, builder)

    def _optimize_functions(self, module: llvm.ModuleRef) -> None:
        module.data_layout = self._codegen._data_layout


class Finished(Part):
    """A function that is called, not inlined. It is optimised once, for all the loops."""

    def improve(self) -> None:
        self.optimize(unrolling=False)  # each loop must turn it into machine code
        self._finalized = True


class Whole(Part):
    """A loop, which is optimised as one with its parts and becomes machine code."""

    def improve(self) -> None:
        self.hide()
        self.optimize(unrolling=True)
        if any(library.name.startswith("policy_softmax") for library in self.callees):
            self.optimize(unrolling=False)  # only unrolled can its probabilities stay in registers
        for library in sorted(self.callees, key=lambda library: -len(library.callees)):
            if isinstance(library, Finished):
                self._final_module.link_in(library._get_module_for_linking(), preserve=True)
        self.hide()
        self._final_module.verify()
        self._finalize_final_module()

    def hide(self) -> None:
        for function in self._final_module.functions:
            if not function.is_declaration and not function.name.startswith("_ZN7cpython"):
                function.linkage = llvm.Linkage.internal  # so it is dropped once inlined
