version: 1
evidence: its objects come whole from the program, or exist only in state
holdings:
  none:
    - "*"
