types:
  Listing:
    evidence: terraform google_bigquery_analytics_hub_listing
    immutable: [bigqueryDataset.dataset, allowOnlyMetadataSharing]
  QueryTemplate:
    evidence: terraform google_bigquery_analytics_hub_query_template
    createOnly: [displayName]
    immutable: [primaryContact, documentation]
    not: {required: [routine.routineType]}
versions:
  v1:
    types:
      DataExchange:
        evidence: terraform google_bigquery_analytics_hub_data_exchange
        exclusive: [[sharingEnvironmentConfig.dcrExchangeConfig, sharingEnvironmentConfig.defaultExchangeConfig]]
        immutable: [sharingEnvironmentConfig]
        sticky: [sharingEnvironmentConfig]
      Listing:
        evidence: terraform google_bigquery_analytics_hub_listing
        exclusive: [[bigqueryDataset, pubsubTopic]]
        immutable: [bigqueryDataset.selectedResources, pubsubTopic.topic]
        unordered: [bigqueryDataset.replicaLocations, pubsubTopic.dataAffinityRegions]
  v1beta1:
    types:
      Listing:
        evidence: terraform google_bigquery_analytics_hub_listing
        not: {required: [bigqueryDataset]}
