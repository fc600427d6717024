types:
  Subscription:
    - evidence: terraform google_pubsub_lite_subscription
      immutable: [topic]
