- id: stilltrue
  name: stilltrue
  description: Check agents' notes against each other and against the code.
  entry: stilltrue check
  language: python
  # A change to any file can make a note stale, and a deleted file is never passed.
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"
