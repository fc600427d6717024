holdings:
  evidence: judgment model-labelled
  none: [AgentConnectivityTemplate, AgentGateway, AuthzExtension, CdnEdgeExtension, EndpointPolicy, ExpressLink, ExtensionBinding,
    Gateway, GrpcRoute, HttpRoute, LbEdgeExtension, LbRouteExtension, LbTcpExtension, LbTrafficExtension, Mesh,
    MulticastConsumerAssociation, MulticastGroupConsumerActivation, ProducerExtension, ServiceBinding, ServiceLbPolicy, TcpRoute,
    TelemetryPolicy, TlsRoute, Version, WasmPlugin]
