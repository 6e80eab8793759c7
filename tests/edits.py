"""Rewrites a chapter's code as a curious reader might, and small enough to run in seconds.

Each edit changes a value where it is defined and nowhere else, as a reader would:

- sizes: a number given to one of ``REPEATS`` or ``LENGTHS`` shrinks;
- parameters: a number passed to a class of ``bl`` is halved;
- labels: in a dict of agents each label changes, and one more agent joins;
- sliders: only the first and the last of a slider's values stay.
"""

import ast
import math

FEW_RUNS = 6
REPEATS, LENGTHS = ("runs", "logs"), ("steps", "score_last", "samples")


def is_number(node):
    return isinstance(node, ast.Constant) and type(node.value) in (int, float)


def called(node):
    """The dotted name that a call calls, or nothing."""
    return ast.unparse(node.func) if isinstance(node, ast.Call) else ""


def makes_object(node):
    """Whether this calls a class, going by the capital letter."""
    name = called(node).removeprefix("bl.")
    return name.isidentifier() and name[0].isupper()


def bindings(tree):
    """Each name and value of an assignment, a keyword argument or a default."""
    for node in ast.walk(tree):
        if isinstance(node, ast.keyword) and node.arg:
            yield node.arg, node.value
        elif isinstance(node, ast.arguments):
            yield from zip([a.arg for a in node.args][::-1], node.defaults[::-1], strict=False)
        elif isinstance(node, ast.Assign):
            target, value = node.targets[0], node.value
            unpacked = isinstance(target, ast.Tuple) and isinstance(value, ast.Tuple)
            pairs = zip(target.elts, value.elts, strict=False) if unpacked else [(target, value)]
            yield from ((ast.unparse(name), part) for name, part in pairs)


def edit_sizes(tree):
    for name, value in bindings(tree):
        if name.lower() in REPEATS and is_number(value):
            value.value = min(value.value, FEW_RUNS)
        elif (name == "T" or name.lower() in LENGTHS) and is_number(value):
            value.value = min(value.value, 4 * math.isqrt(value.value))  # keeps the two in order
        elif name == "jit" and isinstance(value, ast.Constant):
            value.value = False  # so small a job is over before it would have compiled


def edit_parameters(tree):
    for call in ast.walk(tree):
        if makes_object(call) and called(call).startswith("bl."):
            for node in filter(is_number, [*call.args, *(word.value for word in call.keywords)]):
                whole = isinstance(node.value, int)
                node.value = math.ceil(node.value / 2) if whole else node.value / 2


def edit_labels(tree):
    for node in ast.walk(tree):
        if isinstance(node, ast.Dict) and any(map(makes_object, node.values)):
            labels = [key for key in node.keys if isinstance(key, ast.Constant)]
            for label in labels:
                label.value = f"my {label.value}"
            if labels and node.keys[-1]:
                node.keys.append(ast.Constant("one more"))
                node.values.append(node.values[-1])


def edit_sliders(tree):
    defined = dict(bindings(tree))
    for call in ast.walk(tree):
        if called(call) == "bl.explore":
            values = call.args[1]
            values = defined.get(ast.unparse(values), values)
            if isinstance(values, ast.DictComp):
                values = values.generators[0].iter
                values = defined.get(ast.unparse(values), values)
            if isinstance(values, ast.List | ast.Tuple):
                del values.elts[1:-1]
            else:
                stops = f"list({ast.unparse(call.args[1])})"
                call.args[1] = ast.parse(f"[{stops}[0], {stops}[-1]]", mode="eval").body


def edited(source):
    """One cell's code, with every kind of edit."""
    tree = ast.parse(source)
    for edit in (edit_sizes, edit_parameters, edit_labels, edit_sliders):
        edit(tree)
    return ast.unparse(tree)
