holdings:
  evidence: judgment model-labelled
  none: [AutomatedDnsRecord, Destination, GatewayAdvertisedRoute, Hub, InternalRange, MulticloudDataTransferConfig,
    PolicyBasedRoute, PscAuthorizationPolicy, RegionalEndpoint, ServiceConnectionMap, ServiceConnectionPolicy,
    ServiceConnectionToken, Spoke, Transport]
