holdings:
  evidence: judgment model-labelled
  data: [AccountConnector]
  none: [Connection, GitRepositoryLink, InsightsConfig]
