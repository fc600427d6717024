types:
  AgentGateway:
    evidence: terraform google_network_services_agent_gateway
    exclusive: [[googleManaged, selfManaged]]
    immutable: [googleManaged, selfManaged, networkConfig.egress.networkAttachment]
  Gateway:
    evidence: terraform google_network_services_gateway
    exclusive: [[allPorts, ports]]
    immutable: [addresses, allPorts, scope, network, subnetwork, allowGlobalAccess]
    sticky: [addresses]
    not: {required: [ports]}
  GrpcRoute:
    evidence: terraform google_network_services_grpc_route
    not: {required: ["rules[*].action"]}
  LbEdgeExtension:
    evidence: terraform google_network_services_lb_edge_extension
    immutable: [loadBalancingScheme]
  LbRouteExtension:
    evidence: terraform google_network_services_lb_route_extension
    immutable: [loadBalancingScheme]
    unordered: ["extensionChains[*].extensions[*].supportedEvents"]
  LbTrafficExtension:
    evidence: terraform google_network_services_lb_traffic_extension
    immutable: [loadBalancingScheme]
  MulticastConsumerAssociation:
    evidence: terraform google_network_services_multicast_consumer_association
    immutable: [multicastDomainActivation, network]
  MulticastGroupConsumerActivation:
    evidence: terraform google_network_services_multicast_group_consumer_activation
    immutable: [multicastConsumerAssociation, multicastGroupRangeActivation]
  TcpRoute:
    evidence: terraform google_network_services_tcp_route
    not: {required: ["rules[*].action.destinations[*].serviceName"]}
  TlsRoute:
    evidence: terraform google_network_services_tls_route
    not: {required: ["rules[*].action.destinations", "rules[*].action.destinations[*].serviceName"]}
