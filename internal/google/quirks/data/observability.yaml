holdings:
  evidence: judgment model-labelled
  data: [Bucket]
  none: [Link, Report, TraceScope]
