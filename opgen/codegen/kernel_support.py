"""The support headers of kernels. The build copies the kernels' folder elsewhere, so they lie inside it."""

from posixpath import dirname

from opgen.codegen import support
from opgen.codegen.comments import support_banner
from opgen.codegen.job import File, Job

LOOP_PLAN = "loop_plan"
"""The header that the struct of tiling data includes too. The kind `tiling` writes it."""


def kernel_support_path(job: Job, header: str) -> str:
    return f"{dirname(job.path('kernel', None, style=header))}/{support.file_name(header)}"


def kernel_support_file(job: Job, kind: str, header: str) -> File:
    text = support_banner(job.settings.license_header) + support.header_text(header)
    return File(kind, kernel_support_path(job, header), text)
