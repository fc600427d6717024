types:
  Connector:
    evidence: discovery
    wait: {path: state, until: [READY], failed: [ERROR]}

holdings:
  evidence: judgment model-labelled
  none: [Connector]
