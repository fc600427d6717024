types:
  Config:
    - evidence: terraform google_api_gateway_api_config
      exclusive: [[grpcServices, openapiDocuments]]
