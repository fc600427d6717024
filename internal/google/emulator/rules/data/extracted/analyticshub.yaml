types:
  Listing:
    - evidence: terraform google_bigquery_analytics_hub_listing
      immutable: [bigqueryDataset.dataset, allowOnlyMetadataSharing]
  QueryTemplate:
    - evidence: terraform google_bigquery_analytics_hub_query_template
      immutable: [displayName, primaryContact, documentation]
versions:
  v1:
    types:
      DataExchange:
        - evidence: terraform google_bigquery_analytics_hub_data_exchange
          exclusive: [[sharingEnvironmentConfig.dcrExchangeConfig, sharingEnvironmentConfig.defaultExchangeConfig]]
          immutable: [sharingEnvironmentConfig]
      Listing:
        - evidence: terraform google_bigquery_analytics_hub_listing
          exclusive: [[bigqueryDataset, pubsubTopic]]
          immutable: [bigqueryDataset.selectedResources, pubsubTopic.topic]
  v1beta1:
    types:
      Listing:
        - evidence: terraform google_bigquery_analytics_hub_listing
          optional: [bigqueryDataset]
