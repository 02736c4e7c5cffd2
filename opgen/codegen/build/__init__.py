"""What CANN's build needs beyond well-formed files, and findings for what it would refuse or misread.

These depend on the layout and on which kinds of file are written, so they take a job and not just an operator.
"""

from opgen.codegen.build.binaries import binary_findings
from opgen.codegen.build.definition import def_findings
from opgen.codegen.job import Job
from opgen.diagnostics import Finding


def build_findings(job: Job) -> list[Finding]:
    """Those that rendering gives too, without the work of rendering."""
    return [*def_findings(job), *binary_findings(job)]
