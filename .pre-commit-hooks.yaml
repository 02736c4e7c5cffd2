# The first two check the whole project, as a change to the settings, or a second spec for one folder, concerns every
# spec, and the cache makes the unchanged ones cheap. The file names only choose what they print.
- id: opgen-lint
  name: opgen lint
  description: Checks the operator specs that a commit touches.
  entry: opgen lint --touched
  language: python
  require_serial: true
  files: (?i)\.ya?ml$

# It always runs, as pre-commit does not count a deleted spec as a changed file. It fails on any change, as
# pre-commit does not notice new files that git does not track yet.
- id: opgen-generate
  name: opgen generate
  description: Brings generated files up to date with their specs.
  entry: opgen generate --fail-on-change --touched
  language: python
  require_serial: true
  files: (?i)\.ya?ml$
  always_run: true

- id: opgen-audit
  name: opgen audit
  description: Finds disagreements among the hand-written files of the operators that a commit touches.
  entry: opgen audit
  language: python
  require_serial: true
  files: >-
    (?x)(_def[^/]*\.cpp|_proto[^/]*\.h|_binary\.json|simplified_key\.ini|(^|/)README\.md|(^|/)CMakeLists\.txt
    |(^|/)op_(host|graph|kernel|api)/.*\.(cpp|cc|h))$
