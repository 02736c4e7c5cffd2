# The first two take no file names: a change to the settings, or a second spec for one folder, concerns every spec,
# and the cache makes the unchanged ones cheap.
- id: opgen-lint
  name: opgen lint
  description: Checks the project's operator specs.
  entry: opgen lint
  language: python
  pass_filenames: false
  files: (?i)\.ya?ml$

# It always runs, as pre-commit does not count a deleted spec as a changed file. It fails on any change, as
# pre-commit does not notice new files that git does not track yet.
- id: opgen-generate
  name: opgen generate
  description: Brings generated files up to date with their specs.
  entry: opgen generate --fail-on-change
  language: python
  pass_filenames: false
  always_run: true

- id: opgen-audit
  name: opgen audit
  description: Finds disagreements among the hand-written files of the operators that a commit touches.
  entry: opgen audit
  language: python
  require_serial: true
  files: (_def[^/]*\.cpp|_proto[^/]*\.h|_binary\.json|simplified_key\.ini|(^|/)README\.md|(^|/)CMakeLists\.txt)$
