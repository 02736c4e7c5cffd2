"""The `ut` kind: gtest files for the operator repos' harnesses, from the spec's cases and the derived ones.

They test only files that opgen writes or has started. Their names end as the repos' globs demand, with `spec` before
that, so that hand-written tests can sit beside them.
"""

from collections.abc import Iterator

from opgen.codegen.job import File, Job
from opgen.codegen.tiling.paths import targets
from opgen.codegen.ut.calls import is_expressible, render_calls_header
from opgen.codegen.ut.inference import render_inference_test
from opgen.codegen.ut.tiling import render_tiling_test
from opgen.runtime.tiling.plan import plan_tiling
from opgen.runtime.trials import all_trials


def render(job: Job) -> Iterator[File]:
    op = job.op
    trials = [trial for trial in all_trials(op) if is_expressible(op, trial)]
    tests = [render_inference_test(job, trials)]
    if job.wants("tiling") and op.socs and op.ports:
        plan = plan_tiling(op)
        tests += [render_tiling_test(job, plan, target, trials) for target in targets(job)]
    if any(tests):
        yield render_calls_header(job)
        yield from filter(None, tests)
