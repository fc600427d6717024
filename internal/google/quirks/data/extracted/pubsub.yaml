versions:
  v1:
    types:
      Topic:
        evidence: terraform google_pubsub_topic
        not: {required: [ingestionDataSourceSettings.confluentCloud.clusterId]}
