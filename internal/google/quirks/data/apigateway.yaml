holdings:
  evidence: judgment model-labelled
  none: [Api, Config, Gateway]
