versions:
  v1alpha1:
    types:
      DiscoveryClient:
        - evidence: terraform google_migration_center_discovery_client
          immutable: [source]
