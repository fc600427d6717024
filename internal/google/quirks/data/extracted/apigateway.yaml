types:
  Config:
    evidence: terraform google_api_gateway_api_config
    exclusive: [[grpcServices, openapiDocuments]]
    immutable: ["openapiDocuments[*].document.path", "openapiDocuments[*].document.contents", "grpcServices[*].fileDescriptorSet",
      "grpcServices[*].source[*].path", "grpcServices[*].source[*].contents", "managedServiceConfigs[*].path",
      "managedServiceConfigs[*].contents"]
    unread: [grpcServices]
