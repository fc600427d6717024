holdings:
  evidence: judgment model-labelled
  none: [TraceSink]
