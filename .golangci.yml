version: "2"
linters:
  default: standard
  enable:
    - bodyclose
    - errorlint
    - gocognit
    - gocyclo
    - lll
    - misspell
    - nilerr
    - nolintlint
    - unconvert
    - unparam
  exclusions:
    generated: disable
    presets:
      - std-error-handling
    rules:
      # A generated name can be a hundred characters long by itself.
      - {path: '(^|/)gen/(google|kubernetes|tofu)/', linters: [lll]}
  settings:
    gocognit: {min-complexity: 30}
    gocyclo: {min-complexity: 20}
    lll: {line-length: 140}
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
