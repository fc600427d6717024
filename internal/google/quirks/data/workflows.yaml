holdings:
  evidence: judgment model-labelled
  none: [Workflow]
