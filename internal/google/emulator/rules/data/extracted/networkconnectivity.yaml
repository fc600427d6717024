types:
  GatewayAdvertisedRoute:
    - evidence: terraform google_network_connectivity_gateway_advertised_route
      immutable: [labels, description]
  InternalRange:
    - evidence: terraform google_network_connectivity_internal_range
      immutable: [allocationOptions, immutable]
  PolicyBasedRoute:
    - evidence: terraform google_network_connectivity_policy_based_route
      exclusive: [[interconnectAttachment, virtualMachine], [nextHopIlbIp, nextHopOtherRoutes]]
  ServiceConnectionPolicy:
    - evidence: terraform google_network_connectivity_service_connection_policy
      immutable: [serviceClass, network]
versions:
  v1:
    types:
      Hub:
        - evidence: terraform google_network_connectivity_hub
          immutable: [presetTopology, policyMode]
      Spoke:
        - evidence: terraform google_network_connectivity_spoke
          exclusive:
            - [gateway, linkedInterconnectAttachments, linkedProducerVpcNetwork, linkedRouterApplianceInstances, linkedVpcNetwork,
              linkedVpnTunnels]
          immutable: [group, linkedVpnTunnels.uris, linkedVpnTunnels.siteToSiteDataTransfer, linkedInterconnectAttachments.uris,
            linkedInterconnectAttachments.siteToSiteDataTransfer, linkedRouterApplianceInstances.siteToSiteDataTransfer,
            linkedVpcNetwork.uri, gateway.ipRangeReservations]
  v1alpha1:
    types:
      Spoke:
        - evidence: terraform google_network_connectivity_spoke
          exclusive: [[linkedInterconnectAttachments, linkedRouterApplianceInstances, linkedVpnTunnels]]
          immutable: [hub]
