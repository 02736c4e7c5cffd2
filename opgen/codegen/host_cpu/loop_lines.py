"""Prints an operator's loops as scalar C++. For each row: a pass for each depth of reductions, and then the stores.

`row` has the places of the loop's views at the start of a row, and `at` those at one of its elements.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from opgen.cann.names import camel_case
from opgen.codegen.cpp import unique
from opgen.codegen.host_cpu.loop_plan import IndexCheck, LoopPlan
from opgen.codegen.rules.layout import Brackets, Chain, Code, call
from opgen.codegen.values.element import HOST, ElementPrinter, Printed, atom
from opgen.codegen.values.names import INDENT, KernelNames
from opgen.kernels.expr import Expr, reduction_depths
from opgen.kernels.extents import frontier
from opgen.kernels.loop_values import reads_of
from opgen.kernels.loops import Loop, Read, Store, Temporary, View
from opgen.kernels.promotion import NARROW_FLOATS
from opgen.spec.model import Row

_Stores = Sequence[tuple[Store, Expr]]

_NAMES = {"add": "sum", "multiply": "product", "maximum": "highest", "minimum": "lowest", "pick": "picked"}


def loop_lines(plan: LoopPlan, names: KernelNames) -> list[str]:
    return names.branches(lambda row, depth: _LoopPrinter(plan, names, row, depth).loops(), 1)


class _LoopPrinter(ElementPrinter):
    def __init__(self, plan: LoopPlan, names: KernelNames, row: Row, depth: int) -> None:
        super().__init__(names, HOST, row, depth)
        self._plan, self._values = plan, plan.program.of(row)
        self._stores = [[(store, self._rounded_last(each)) for store, each in loop] for loop in self._values.loops]
        self._temporaries: dict[Temporary, tuple[str, str]] = {}
        """The pointer to each one's elements, and their type."""
        self._always: dict[Expr, frozenset[Expr]] = {}
        self._checked: set[IndexCheck] = set()
        self._taken.update(f"{port.stem}Data" for port in names.ports)
        # These are about the loop that is being printed.
        self._loop, self._name = plan.program.loops[0], ""
        self._reads: dict[int, Read] = {}
        self._of_rows: set[Expr] = set()

    def loops(self) -> list[str]:
        self._declare_temporaries()
        for number, stores in enumerate(self._stores):
            if stores:
                self._enter(number)
                self._check_indices()
                self._print_loop(stores)
        return self._lines

    def _rounded_last(self, expr: Expr) -> Expr:
        """Rounds a conditional, and not each of its branches, so that narrow floats share the lines of float32."""
        if expr.op != "choice" or expr.dtype not in NARROW_FLOATS:
            return expr
        branches = list(map(self._rounded_last, expr.args[1:]))
        if any(branch.op != "cast" for branch in branches):
            return expr
        make = self._values.builder.make
        return make("cast", expr.dtype, make("choice", "float32", expr.args[0], *(each.args[0] for each in branches)))

    def _enter(self, number: int) -> None:
        self._loop, self._name = self._plan.program.loops[number], self._field(self._plan.loops[number])
        self._reads = reads_of(self._loop, (result for _, result in self._stores[number]))

    def _declare_temporaries(self) -> None:
        """Declares a pointer for each temporary tensor.

        One that only holds copies of a port's elements gets the port's type, so that rows can share their lines.
        """
        for temporary, member in self._plan.temporaries.items():
            if (dtype := self._values.temporaries.get(temporary)) is None:
                continue
            sources = (self._source_type(loop, result) for loop, result in self._pieces(temporary))
            first, *others = dict.fromkeys(sources)
            cpp_type = first if first and not others else self._names.computed(dtype, self._row)
            data = call(f"{self._field(member)}.Data<{cpp_type}>")
            self._temporaries[temporary] = self._declare(f"{member}Data", data, "auto* const"), cpp_type

    def _pieces(self, temporary: Temporary) -> Iterator[tuple[Loop, Expr]]:
        for loop, stores in zip(self._plan.program.loops, self._stores, strict=True):
            yield from ((loop, result) for store, result in stores if store.view.tensor == temporary)

    def _source_type(self, loop: Loop, result: Expr) -> str | None:
        if result.op != "load":
            return None
        [read] = reads_of(loop, [result]).values()
        return None if isinstance(read.view.tensor, Temporary) else self._names.of(read.view.tensor).type

    def _memory(self, view: View) -> tuple[str, str]:
        """A pointer, and the type of its elements."""
        if isinstance(view.tensor, Temporary):
            return self._temporaries[view.tensor]
        port = self._names.of(view.tensor)
        return f"{port.stem}Data", port.type

    def _check_indices(self) -> None:
        for check in (IndexCheck.of(read, self._loop) for read in self._reads.values() if read.indices):
            if check not in self._checked:
                self._checked.add(check)
                member = self._field(self._plan.index_checks[check])
                self._refuse_if(call(f"!{member}.Admits", self._memory(check.view)[0]))

    def _refuse_if(self, condition: Code) -> None:
        self._add("if (", condition, ") {")
        self._add(f"{INDENT}return false")
        self._add("}", end="")

    @contextmanager
    def _scope(self, head: str) -> Iterator[None]:
        """Names that it declares are free again behind it."""
        taken = set(self._taken)
        self._add(f"{head} {{".lstrip(), end="")
        with self._block():
            yield
        self._add("}", end="")
        self._taken = taken

    def _print_loop(self, stores: _Stores) -> None:
        results = [result for _, result in stores]
        depths = reduction_depths(results)
        self._of_rows = self._row_level(depths)
        self._count_uses(results)
        if self._loop.kept is None:
            with self._scope(f"for (const auto& at : {self._name}.Rows())"):
                self._store(stores, "at")
            return
        with self._scope(f"for (const auto& row : {self._name}.Rows())"):
            reductions = [expr for expr in depths if expr.op == "reduce"]
            for depth in sorted({depths[expr] for expr in reductions}):
                self._reduce([expr for expr in reductions if depths[expr] == depth])
            if tiles := [(store, result) for store, result in stores if store.level == "tile"]:
                with self._pass([result for _, result in tiles], uses_places=True):
                    self._store(tiles, "at")
            self._store([(store, result) for store, result in stores if store.level == "rows"], "row")

    def _row_level(self, exprs: Iterable[Expr]) -> set[Expr]:
        """The expressions that depend on a reduction and are the same all along a row. `exprs` lists operands first."""
        of_rows: set[Expr] = set()
        varying: set[Expr] = set()
        for expr in exprs:
            if expr.op != "reduce" and (expr.op == "load" or not varying.isdisjoint(expr.args)):
                varying.add(expr)
            elif expr.op == "reduce" or not of_rows.isdisjoint(expr.args):
                of_rows.add(expr)
        return of_rows

    def _count_uses(self, roots: Sequence[Expr], known: Iterable[Expr] = ()) -> None:
        """What is used twice gets a local, and so does what the spec has named. What is `known` has one already."""
        self._uses, ends, waiting = Counter(), set(known), list(roots)
        while waiting:
            expr = waiting.pop()
            if expr not in self._uses and expr not in ends and expr.op != "reduce":
                waiting += expr.args
            self._uses[expr] += 2 if self._let_of(expr) and expr.op != "load" else 1

    @contextmanager
    def _for_elements(self, roots: Sequence[Expr]) -> Iterator[bool]:
        """Opens the computing of `roots` for the elements of a row, and yields whether they read any tensor.

        What they need of the row as a whole is printed first, so that it is not computed again for each element.
        """
        leaves = list(frontier(roots, lambda expr: expr in self._of_rows or expr.op == "load"))
        of_row, uses = [leaf for leaf in leaves if leaf in self._of_rows], self._uses
        self._count_uses([*of_row, *of_row])
        for expr in of_row:
            self._print(expr)
        self._count_uses(roots, of_row)
        yield any(leaf.op == "load" for leaf in leaves)
        self._uses = uses

    @contextmanager
    def _pass(self, roots: Sequence[Expr], uses_places: bool) -> Iterator[None]:
        with self._for_elements(roots) as reads:
            unused = "" if reads or uses_places else "[[maybe_unused]] "
            with self._scope(f"for ({unused}const auto& at : {self._name}.Elements(row))"):
                yield

    def _reduce(self, reductions: Sequence[Expr]) -> None:
        for pick in (each for each in reductions if each.value == "pick"):
            self._pick(pick)
        totals = {each: self._start(each) for each in reductions if each.value != "pick"}
        if totals:
            with self._pass([each.args[0] for each in totals], any(each.value == "first" for each in totals)):
                for reduction, total in totals.items():
                    self._combine(reduction, total, self._number(reduction.args[0])[0])
        for reduction, total in totals.items():
            is_sum = reduction.value == "add"
            result = self._declare(self._name_of(reduction), f"{total}.Result()") if is_sum else total
            self._locals[reduction, False] = result

    def _start(self, reduction: Expr) -> str:
        cpp_type = self._type(reduction)
        if reduction.value == "add":
            self._add(f"Total<{cpp_type}> {(total := unique('total', self._taken))}")
            return total
        if reduction.value == "first":
            return self._declare(self._name_of(reduction), "-1", "int64_t")
        start = {"multiply": "1", "maximum": f"Lowest<{cpp_type}>()", "minimum": f"Highest<{cpp_type}>()"}
        return self._declare(self._name_of(reduction), start[str(reduction.value)], cpp_type)

    def _combine(self, reduction: Expr, total: str, element: Code) -> None:
        if reduction.value == "add":
            self._add("", call(f"{total}.Add", element))
        elif reduction.value == "first":
            self._add("if (", Chain("&&", (f"{total} < 0", Brackets("(", (element,), ")"))), ") {")
            self._add(f"{INDENT}{total} = at.Number()")
            self._add("}", end="")
        elif reduction.value == "multiply" and not reduction.is_integer:
            self._add(f"{total} *= ", element)
        else:
            function = {"multiply": "WrapMultiply", "maximum": "Maximum", "minimum": "Minimum"}[str(reduction.value)]
            self._add(f"{total} = ", call(f"{function}<{self._type(reduction)}>", total, element))

    def _pick(self, pick: Expr) -> None:
        """Computes only the element that the index chooses."""
        element, index = pick.args
        code = call("Position", self._print(index)[0], f"{self._name}.RowLength()")
        position = self._declare("position", code, "const int64_t")
        self._refuse_if(f"{position} < 0")
        with self._for_elements([element]) as reads:
            picked = self._declare(self._name_of(pick), "{}", self._type(pick))
            with self._scope(""):
                if reads:
                    self._add("const auto at = ", call(f"{self._name}.Element", "row", position))
                self._add(f"{picked} = ", self._number(element)[0])
        self._locals[pick, False] = picked

    def _store(self, stores: _Stores, places: str) -> None:
        targets = [self._memory(store.view) for store, _ in stores]
        values = [self._stored(result, cpp_type)[0] for (_, result), (_, cpp_type) in zip(stores, targets, strict=True)]
        if len(stores) > 1 and any(port.in_place for port in self._plan.program.op.outputs):
            # An output may share its memory with an input that another output still reads.
            values = [self._declare("result", value) for value in values]
        for (store, _), (pointer, _), value in zip(stores, targets, values, strict=True):
            self._add(f"{pointer}[{places}[{self._loop.number_of(store)}]] = ", value)

    def _read_by(self, load: Expr) -> Read:
        assert isinstance(load.value, int)
        return self._reads[load.value]

    def _let_of(self, expr: Expr) -> str:
        origin = self._values.origins.get(expr)
        return origin.let if origin else ""

    def _name_of(self, expr: Expr) -> str:
        load = expr.args[0] if expr.op == "cast" else expr
        if let := self._let_of(expr) or (load.op == "load" and self._let_of(load)):
            return f"{camel_case(let)}Value"
        if load.op == "load":
            return f"{self._memory(self._read_by(load).view)[0].removesuffix('Data')}Value"
        if expr.op == "reduce":
            return _NAMES.get(str(expr.value), "first")
        return "ofRow" if expr in self._of_rows else "shared"

    def _type(self, expr: Expr) -> str:
        if expr.op == "load":
            return self._memory(self._read_by(expr).view)[1]
        return "int64_t" if (expr.op, expr.value) == ("reduce", "first") else super()._type(expr)

    def _stored(self, expr: Expr, cpp_type: str) -> Printed:
        if expr.is_integer and self._type(expr) != cpp_type and expr.op != "cast":
            return atom(call(f"static_cast<{cpp_type}>", self._print(expr)[0]))
        return super()._stored(expr, cpp_type)

    def _choice(self, expr: Expr) -> Printed:
        """What both branches compute comes before them."""
        then, otherwise = map(self._always_computed, expr.args[1:])
        both = then & otherwise
        for shared in frontier(expr.args[1:2], lambda part: part in both):
            is_element = shared.op in ("load", "cast") or self._names.may_be_narrow(self._type(shared))
            if self._uses[shared] > 1 and not is_element:
                self._print(shared)
        return super()._choice(expr)

    def _always_computed(self, expr: Expr) -> frozenset[Expr]:
        if expr not in self._always:
            parts = [] if expr.op in ("load", "reduce") else list(map(self._always_computed, expr.args))
            parts = [parts[0], parts[1] & parts[2]] if expr.op == "choice" else parts
            self._always[expr] = frozenset([expr]).union(*parts)
        return self._always[expr]

    def _compute(self, expr: Expr) -> Printed:
        if expr.op != "load":
            return super()._compute(expr)
        read = self._read_by(expr)
        number, places = self._loop.number_of(read), "row" if read.level == "rows" else "at"
        place: Code = f"{places}[{number}]"
        if read.indices:
            index = f"{self._memory(read.indices)[0]}[{places}[{number + 1}]]"
            place = Chain("+", (place, call(f"{self._name}.Line", str(number), index)))
        return atom(Brackets(f"{self._memory(read.view)[0]}[", (place,), "]"))
