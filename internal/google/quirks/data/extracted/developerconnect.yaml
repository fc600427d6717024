types:
  InsightsConfig:
    evidence: terraform google_developer_connect_insights_config
    exclusive: [[appHubApplication, projects]]
    immutable: [projects]
    not: {required: ["artifactConfigs[*].uri"]}
