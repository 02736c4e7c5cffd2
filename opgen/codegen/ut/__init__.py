"""The `ut` kind: gtest files for the operator repos' harnesses, from the spec's cases and the derived ones.

They test only files that opgen writes or has started. Their names end as the repos' globs demand, with `spec` before
that, so that hand-written tests can sit beside them.
"""

from collections.abc import Iterator

from opgen.cases.derive import all_cases, rows_without_calls
from opgen.codegen.job import File, Job
from opgen.codegen.tiling.paths import targets
from opgen.codegen.ut.calls import is_expressible, with_plain_name
from opgen.codegen.ut.inference import render_inference_test
from opgen.codegen.ut.lints import NO_VALID_CALL
from opgen.codegen.ut.tiling import render_tiling_test
from opgen.diagnostics import Finding, listing
from opgen.tiling.plan import plan_tiling


def render(job: Job) -> Iterator[File | Finding]:
    op = job.op
    if missing := rows_without_calls(op):
        message = f"the tests leave out {listing((each.name for each in missing), 3)}: {missing[0].problem}"
        yield NO_VALID_CALL.at(missing[0].position, message, missing[0].hint)
    cases = [with_plain_name(each, number) for number, each in enumerate(all_cases(op), 1) if is_expressible(op, each)]
    tests = [render_inference_test(job, cases)]
    if job.wants("tiling") and op.socs and op.ports:
        plan = plan_tiling(op)
        tests += [render_tiling_test(job, plan, target, cases) for target in targets(job)]
    yield from filter(None, tests)
