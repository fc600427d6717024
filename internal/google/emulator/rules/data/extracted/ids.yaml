types:
  Endpoint:
    - evidence: terraform google_cloud_ids_endpoint
      immutable: [network, description, severity]
