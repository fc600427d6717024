types:
  InsightsConfig:
    evidence: terraform google_developer_connect_insights_config
    immutable: [projects]
    not: {required: ["artifactConfigs[*].uri"]}
