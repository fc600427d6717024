holdings:
  evidence: judgment model-labelled
  none: [Endpoint, Namespace, Service]
