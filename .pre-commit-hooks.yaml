- id: correct-scan
  name: correct scan
  description: Enforce the rules that this repository learned from its own mistakes.
  entry: correct scan --quick --pre-commit
  args: [--] # a file's name may start with a dash
  language: python
  require_serial: true # it has its own workers
  always_run: true # a commit that only deletes can break a sync rule
  verbose: true # or warnings of expiring waivers stay hidden
  stages: [pre-commit]
  minimum_pre_commit_version: "3.2.0"
