versions:
  v1:
    types:
      Subscription:
        evidence: terraform google_pubsub_subscription
        exclusive: [[bigqueryConfig, cloudStorageConfig, pushConfig]]
      Topic:
        evidence: terraform google_pubsub_topic
        not: {required: [ingestionDataSourceSettings.confluentCloud.clusterId]}
