# The hooks run the tools of the development environment (`pip install -e '.[dev]'`), so that they and CI agree.
repos:
  - repo: local
    hooks:
      - id: ruff-check
        name: ruff check
        entry: ruff check --force-exclude
        language: system
        types: [python]
        exclude: ^(generated|examples/[^/]+/ops)/
      - id: ruff-format
        name: ruff format
        entry: ruff format --force-exclude
        language: system
        types: [python]
        exclude: ^(generated|examples/[^/]+/ops)/
      - id: mypy
        name: mypy
        entry: mypy
        language: system
        files: ^opgen/.*\.py$
        pass_filenames: false
      - id: opgen-generate
        name: opgen generate
        entry: opgen generate --fail-on-change . specs/aclnn examples/clip_by_norm
        language: system
        files: ^(opgen|templates|specs|generated|examples)/|^opgen\.yaml$
        pass_filenames: false
