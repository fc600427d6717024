holdings:
  evidence: judgment model-labelled
  data: [Server]
  none: [User]
