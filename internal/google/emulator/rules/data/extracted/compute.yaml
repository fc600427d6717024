types:
  RegionCommitment:
    - evidence: discovery regionCommitments.update
      maskPaths: [autoRenew, plan]
versions:
  alpha:
    types:
      OrganizationSecurityPolicy:
        - evidence: discovery SecurityPolicy.type
          immutable: [type]
  beta:
    types:
      OrganizationSecurityPolicy:
        - evidence: discovery SecurityPolicy.type
          immutable: [type]
  preview:
    types:
      OrganizationSecurityPolicy:
        - evidence: discovery SecurityPolicy.type
          immutable: [type]
  v1:
    types:
      BackendService:
        - evidence: terraform google_compute_backend_service
          immutable: [dynamicForwarding.ipPortSelection.enabled]
      Disk:
        - evidence: terraform google_compute_disk
          immutable: [sourceImage, storagePool]
      Firewall:
        - evidence: terraform google_compute_firewall
          exclusive:
            - [allowed, denied]
            - [sourceServiceAccounts, sourceTags]
            - [sourceServiceAccounts, targetTags]
            - [sourceTags, targetServiceAccounts]
            - [targetServiceAccounts, targetTags]
          immutable: [direction]
      FirewallPolicy:
        - evidence: terraform google_compute_firewall_policy
          immutable: [shortName]
      ForwardingRule:
        - evidence: terraform google_compute_forwarding_rule
          immutable: [serviceDirectoryRegistrations, noAutomateDnsZone, ipVersion]
      GlobalForwardingRule:
        - evidence: terraform google_compute_global_forwarding_rule
          immutable: [serviceDirectoryRegistrations, sourceIpRanges, noAutomateDnsZone]
      GlobalVmExtensionPolicy:
        - evidence: terraform google_compute_global_vm_extension_policy
          exclusive: [[rolloutOperation.rolloutInput.name, rolloutOperation.rolloutInput.predefinedRolloutPlan]]
      HealthCheck:
        - evidence: terraform google_compute_health_check
          exclusive:
            - [grpcHealthCheck, grpcTlsHealthCheck, http2HealthCheck, httpHealthCheck, httpsHealthCheck, sslHealthCheck, tcpHealthCheck]
      Interconnect:
        - evidence: terraform google_compute_interconnect
          immutable: [linkType, interconnectType, customerName, remoteLocation, requestedFeatures]
      InterconnectAttachment:
        - evidence: terraform google_compute_interconnect_attachment
          immutable: [interconnect, type, router, vlanTag8021q, ipsecInternalAddresses, encryption, candidateCloudRouterIpAddress,
            candidateCustomerRouterIpAddress, candidateCloudRouterIpv6Address, candidateCustomerRouterIpv6Address]
      Network:
        - evidence: terraform google_compute_network
          immutable: [description, autoCreateSubnetworks, networkProfile]
      NetworkAttachment:
        - evidence: terraform google_compute_network_attachment
          immutable: [connectionPreference]
      NetworkFirewallPolicy:
        - evidence: terraform google_compute_network_firewall_policy
          immutable: [policyType]
      NodeTemplate:
        - evidence: terraform google_compute_node_template
          exclusive: [[nodeType, nodeTypeFlexibility]]
      OrganizationSecurityPolicy:
        - evidence: terraform google_compute_organization_security_policy
          immutable: [shortName, type]
      PacketMirroring:
        - evidence: terraform google_compute_packet_mirroring
          immutable: [description, network]
      RegionBackendService:
        - evidence: terraform google_compute_region_backend_service
          exclusive: [[connectionTrackingPolicy, haPolicy], [failoverPolicy, haPolicy], [haPolicy, healthChecks]]
          immutable: [loadBalancingScheme, network, dynamicForwarding.ipPortSelection.enabled, dynamicForwarding.forwardProxy.enabled,
            haPolicy.fastIPMove]
      RegionDisk:
        - evidence: terraform google_compute_region_disk
          immutable: [sourceImage]
      RegionHealthCheck:
        - evidence: terraform google_compute_region_health_check
          exclusive:
            - [grpcHealthCheck, grpcTlsHealthCheck, http2HealthCheck, httpHealthCheck, httpsHealthCheck, sslHealthCheck, tcpHealthCheck]
      RegionHealthSource:
        - evidence: terraform google_compute_region_health_source
          immutable: [sourceType]
      RegionNetworkEndpointGroup:
        - evidence: terraform google_compute_region_network_endpoint_group
          exclusive: [[appEngine, cloudFunction, cloudRun]]
      RegionNetworkFirewallPolicy:
        - evidence: terraform google_compute_region_network_firewall_policy
          immutable: [policyType]
      RegionSecurityPolicy:
        - evidence: terraform google_compute_region_security_policy
          immutable: [type]
      RegionSslPolicy:
        - evidence: terraform google_compute_region_ssl_policy
          immutable: [description]
      RegionTargetHttpsProxy:
        - evidence: terraform google_compute_region_target_https_proxy
          immutable: [description]
      RegionUrlMap:
        - evidence: terraform google_compute_region_url_map
          exclusive: [[defaultRouteAction, defaultUrlRedirect]]
      Reservation:
        - evidence: terraform google_compute_reservation
          immutable: [description, specificReservationRequired, specificReservation.instanceProperties, deleteAfterDuration.nanos]
      ResourcePolicy:
        - evidence: terraform google_compute_resource_policy
          exclusive:
            - [diskConsistencyGroupPolicy, groupPlacementPolicy, instanceSchedulePolicy, snapshotSchedulePolicy]
            - [snapshotSchedulePolicy.schedule.dailySchedule, snapshotSchedulePolicy.schedule.hourlySchedule,
              snapshotSchedulePolicy.schedule.weeklySchedule]
            - [workloadPolicy.acceleratorTopology, workloadPolicy.maxTopologyDistance]
            - [workloadPolicy.acceleratorTopologyMode, workloadPolicy.maxTopologyDistance]
          immutable: [groupPlacementPolicy.gpuTopology, workloadPolicy.type, workloadPolicy.maxTopologyDistance,
            workloadPolicy.acceleratorTopology, workloadPolicy.acceleratorTopologyMode]
      Route:
        - evidence: terraform google_compute_route
          exclusive: [[nextHopGateway, nextHopIlb, nextHopInstance, nextHopIp, nextHopVpnTunnel]]
      Router:
        - evidence: terraform google_compute_router
          exclusive: [[nccGateway, network]]
          immutable: [network, encryptedInterconnectRouter, nccGateway]
      RouterNat:
        - evidence: terraform google_compute_router_nat
          immutable: [endpointTypes, type]
      ServiceAttachment:
        - evidence: terraform google_compute_service_attachment
          immutable: [domainNames]
      Snapshot:
        - evidence: terraform google_compute_snapshot
          exclusive: [[sourceDisk, sourceInstantSnapshot]]
      SslPolicy:
        - evidence: terraform google_compute_ssl_policy
          immutable: [description]
      StoragePool:
        - evidence: terraform google_compute_storage_pool
          immutable: [description, storagePoolType, capacityProvisioningType, performanceProvisioningType]
      Subnetwork:
        - evidence: terraform google_compute_subnetwork
          immutable: [network, resolveSubnetMask]
      TargetGrpcProxy:
        - evidence: terraform google_compute_target_grpc_proxy
          immutable: [urlMap, validateForProxyless]
      TargetHttpsProxy:
        - evidence: terraform google_compute_target_https_proxy
          immutable: [description]
      UrlMap:
        - evidence: terraform google_compute_url_map
          exclusive:
            - [defaultRouteAction, defaultUrlRedirect]
            - [defaultRouteAction.cachePolicy.cacheKeyPolicy.excludedQueryParameters,
              defaultRouteAction.cachePolicy.cacheKeyPolicy.includedQueryParameters]
      VpnGateway:
        - evidence: terraform google_compute_ha_vpn_gateway
          writable: [vpnInterfaces.*.id]
      VpnTunnel:
        - evidence: terraform google_compute_vpn_tunnel
          exclusive: [[peerExternalGateway, peerGcpGateway]]
