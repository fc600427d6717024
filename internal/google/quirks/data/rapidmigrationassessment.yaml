holdings:
  evidence: judgment model-labelled
  data: [Collector]
  none: [Annotation]
