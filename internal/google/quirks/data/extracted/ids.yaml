types:
  Endpoint:
    evidence: terraform google_cloud_ids_endpoint
    createOnly: [description]
    immutable: [network, severity]
