versions:
  v1:
    types:
      Subscription:
        - evidence: terraform google_pubsub_subscription
          exclusive: [[bigqueryConfig, cloudStorageConfig, pushConfig]]
          immutable: [topic, filter, enableMessageOrdering]
