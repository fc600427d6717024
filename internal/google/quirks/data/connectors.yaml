holdings:
  evidence: judgment model-labelled
  data: [Entity]
  none: [Connection, CustomConnector, CustomConnectorVersion, EndUserAuthentication, EndpointAttachment, EventSubscription,
    ManagedZone]
