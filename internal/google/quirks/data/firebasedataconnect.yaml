holdings:
  evidence: judgment model-labelled
  data: [Schema, Service]
  none: [Connector]
