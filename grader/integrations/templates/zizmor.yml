# GitHub's own actions are pinned to a major version. Anyone else's must be pinned to a commit.
rules:
  unpinned-uses:
    config:
      policies:
        actions/*: ref-pin
        "*": hash-pin
