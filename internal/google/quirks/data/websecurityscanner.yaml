holdings:
  evidence: judgment model-labelled
  data: [ScanConfig]
