types:
  GatewayAdvertisedRoute:
    evidence: terraform google_network_connectivity_gateway_advertised_route
    createOnly: [labels, description]
  InternalRange:
    evidence: terraform google_network_connectivity_internal_range
    immutable: [allocationOptions, immutable]
  PolicyBasedRoute:
    evidence: terraform google_network_connectivity_policy_based_route
    exclusive: [[interconnectAttachment, virtualMachine], [nextHopIlbIp, nextHopOtherRoutes]]
  ServiceConnectionMap:
    evidence: judgment model-labelled
    secret: [token]
  ServiceConnectionPolicy:
    evidence: terraform google_network_connectivity_service_connection_policy
    immutable: [serviceClass, network]
  ServiceConnectionToken:
    evidence: judgment model-labelled
    secret: [token]
versions:
  v1:
    types:
      Hub:
        evidence: terraform google_network_connectivity_hub
        immutable: [presetTopology, policyMode]
        sticky: [presetTopology, policyMode]
      Spoke:
        evidence: terraform google_network_connectivity_spoke
        exclusive:
          - [gateway, linkedInterconnectAttachments, linkedProducerVpcNetwork, linkedRouterApplianceInstances, linkedVpcNetwork,
            linkedVpnTunnels]
        immutable: [group, linkedVpnTunnels.uris, linkedVpnTunnels.siteToSiteDataTransfer, linkedInterconnectAttachments.uris,
          linkedInterconnectAttachments.siteToSiteDataTransfer, linkedRouterApplianceInstances.siteToSiteDataTransfer,
          linkedVpcNetwork.uri, gateway.ipRangeReservations]
        sticky: [group]
        update:
          deep: [linkedVpnTunnels.includeImportRanges, linkedVpnTunnels.excludeImportRanges, linkedVpnTunnels.includeExportRanges,
            linkedVpnTunnels.excludeExportRanges, linkedInterconnectAttachments.includeImportRanges,
            linkedInterconnectAttachments.excludeImportRanges, linkedInterconnectAttachments.includeExportRanges,
            linkedInterconnectAttachments.excludeExportRanges, linkedRouterApplianceInstances.instances,
            linkedRouterApplianceInstances.includeImportRanges, linkedRouterApplianceInstances.excludeImportRanges,
            linkedRouterApplianceInstances.includeExportRanges, linkedRouterApplianceInstances.excludeExportRanges,
            linkedVpcNetwork.excludeExportRanges, linkedVpcNetwork.includeExportRanges]
  v1alpha1:
    types:
      Spoke:
        evidence: terraform google_network_connectivity_spoke
        exclusive: [[linkedInterconnectAttachments, linkedRouterApplianceInstances, linkedVpnTunnels]]
        immutable: [hub]
