types:
  Connection:
    - evidence: discovery projects.locations.connections.patch
      maskPaths: [asyncOperationsEnabled, authConfig, authOverrideEnabled, configVariables, connectorVersion, description,
        destinationConfigs, eventingConfig, eventingEnablementType, labels, lockConfig, logConfig, nodeConfig, sslConfig, suspended]
  EndUserAuthentication:
    - evidence: discovery projects.locations.connections.endUserAuthentications.patch
      maskPaths: [notifyEndpointDestination]
  EndpointAttachment:
    - evidence: discovery projects.locations.endpointAttachments.patch
      maskPaths: [description, labels]
    - evidence: terraform google_integration_connectors_endpoint_attachment
      immutable: [serviceAttachment]
  ManagedZone:
    - evidence: discovery projects.locations.global.managedZones.patch
      maskPaths: [description, labels, targetProject, targetVpc]
