collections:
  projects.apps.debugTokens: {evidence: judgment, id: server}

holdings:
  evidence: judgment model-labelled
  none: [DebugToken, ResourcePolicy]
