version: "2"
linters:
  default: standard
  enable:
    - bodyclose
    - errorlint
    - misspell
    - nilerr
    - nolintlint
    - unconvert
    - unparam
  exclusions:
    generated: disable
    presets:
      - std-error-handling
  settings:
    staticcheck:
      # Generated fields keep their wire names (RequestId), and errors are sentences about named things.
      checks: [all, -ST1003, -ST1005, -ST1020, -ST1021, -ST1022, -QF1008]
    nolintlint:
      require-explanation: true
formatters:
  enable:
    - gofmt
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
