types:
  ConsumerOverride:
    - evidence: terraform google_service_usage_consumer_quota_override
      immutable: [dimensions]
