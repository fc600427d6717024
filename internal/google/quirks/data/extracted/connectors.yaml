types:
  Connection:
    evidence: discovery projects.locations.connections.patch
    update:
      paths: [asyncOperationsEnabled, authConfig, authOverrideEnabled, configVariables, connectorVersion, description, destinationConfigs,
        eventingConfig, eventingEnablementType, labels, lockConfig, logConfig, nodeConfig, sslConfig, suspended]
  EndUserAuthentication:
    evidence: discovery projects.locations.connections.endUserAuthentications.patch
    update: {paths: [notifyEndpointDestination]}
  EndpointAttachment:
    evidence: discovery projects.locations.endpointAttachments.patch
    update: {paths: [description, labels]}
    also:
      - evidence: terraform google_integration_connectors_endpoint_attachment
        immutable: [serviceAttachment]
  ManagedZone:
    evidence: discovery projects.locations.global.managedZones.patch
    update: {paths: [description, labels, targetProject, targetVpc]}
