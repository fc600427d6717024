types:
  BackendService:
    evidence: terraform google_compute_backend_service
    secret: [securitySettings.awsV4Authentication.accessKey]
  OrganizationSecurityPolicy:
    evidence: discovery SecurityPolicy.labels
    conventions: {freeLabels: []}
  RegionBackendService:
    evidence: terraform google_compute_backend_service
    secret: [securitySettings.awsV4Authentication.accessKey]
  RegionCommitment:
    evidence: discovery regionCommitments.update
    update: {paths: [autoRenew, plan]}
  RegionSslCertificate:
    evidence: terraform google_compute_ssl_certificate
    secret: [certificate]
  Reservation:
    evidence: judgment model-labelled
    createOnly: [specificReservation.sourceInstanceTemplate]
  Router:
    evidence: judgment model-labelled
    secret: ["md5AuthenticationKeys[*].key"]
  SslCertificate:
    evidence: terraform google_compute_ssl_certificate
    secret: [certificate]
versions:
  alpha:
    types:
      OrganizationSecurityPolicy:
        evidence: discovery SecurityPolicy.type
        immutable: [type]
  beta:
    types:
      OrganizationSecurityPolicy:
        evidence: discovery SecurityPolicy.type
        immutable: [type]
  preview:
    types:
      OrganizationSecurityPolicy:
        evidence: discovery SecurityPolicy.type
        immutable: [type]
  v1:
    types:
      BackendService:
        evidence: terraform google_compute_backend_service
        immutable: [dynamicForwarding.ipPortSelection.enabled]
        unordered: [cdnPolicy.cacheKeyPolicy.queryStringBlacklist, cdnPolicy.cacheKeyPolicy.queryStringWhitelist]
      Disk:
        evidence: terraform google_compute_disk
        outputOnly: [sourceImageEncryptionKey.sha256, diskEncryptionKey.sha256, sourceSnapshotEncryptionKey.sha256]
      Firewall:
        evidence: terraform google_compute_firewall
        exclusive:
          - [allowed, denied]
          - [sourceServiceAccounts, sourceTags]
          - [sourceServiceAccounts, targetTags]
          - [sourceTags, targetServiceAccounts]
          - [targetServiceAccounts, targetTags]
      ForwardingRule:
        evidence: terraform google_compute_forwarding_rule
        immutable: [serviceDirectoryRegistrations]
        sticky: [serviceDirectoryRegistrations]
      GlobalForwardingRule:
        evidence: terraform google_compute_global_forwarding_rule
        immutable: [serviceDirectoryRegistrations, sourceIpRanges]
        sticky: [serviceDirectoryRegistrations]
      GlobalVmExtensionPolicy:
        evidence: terraform google_compute_global_vm_extension_policy
        exclusive: [[rolloutOperation.rolloutInput.name, rolloutOperation.rolloutInput.predefinedRolloutPlan]]
      HealthCheck:
        evidence: terraform google_compute_health_check
        exclusive:
          - [grpcHealthCheck, grpcTlsHealthCheck, http2HealthCheck, httpHealthCheck, httpsHealthCheck, sslHealthCheck, tcpHealthCheck]
      Image:
        evidence: terraform google_compute_image
        immutable: [params]
        outputOnly: [archiveSizeBytes]
      Interconnect:
        evidence: terraform google_compute_interconnect
        immutable: [linkType, interconnectType, customerName, remoteLocation, requestedFeatures]
      InterconnectAttachment:
        evidence: terraform google_compute_interconnect_attachment
        immutable: [interconnect, edgeAvailabilityDomain, type, router, candidateSubnets, vlanTag8021q, ipsecInternalAddresses,
          encryption, subnetLength, candidateCloudRouterIpAddress, candidateCustomerRouterIpAddress, candidateCloudRouterIpv6Address,
          candidateCustomerRouterIpv6Address]
        sticky: [edgeAvailabilityDomain, type, vlanTag8021q]
        not: {required: [l2Forwarding.network, l2Forwarding.tunnelEndpointIpAddress]}
      Network:
        evidence: terraform google_compute_network
        createOnly: [description]
      NetworkAttachment:
        evidence: terraform google_compute_network_attachment
        immutable: [connectionPreference]
      NodeTemplate:
        evidence: terraform google_compute_node_template
        exclusive: [[nodeType, nodeTypeFlexibility]]
      OrganizationSecurityPolicy:
        evidence: terraform google_compute_organization_security_policy
        immutable: [shortName, type]
        sticky: [type]
        unordered: [advancedOptionsConfig.jsonCustomConfig.contentTypes, advancedOptionsConfig.userIpRequestHeaders]
      PacketMirroring:
        evidence: terraform google_compute_packet_mirroring
        createOnly: [description]
        immutable: [network]
        unordered: [mirroredResources.subnetworks, mirroredResources.instances]
      PreviewFeature:
        evidence: terraform google_compute_preview_feature
        unread: [rolloutOperation]
      RegionBackendService:
        evidence: terraform google_compute_region_backend_service
        exclusive: [[connectionTrackingPolicy, haPolicy], [failoverPolicy, haPolicy], [haPolicy, healthChecks]]
        immutable: [dynamicForwarding.ipPortSelection.enabled, dynamicForwarding.forwardProxy.enabled]
        unordered: [cdnPolicy.cacheKeyPolicy.queryStringBlacklist, cdnPolicy.cacheKeyPolicy.queryStringWhitelist]
      RegionDisk:
        evidence: terraform google_compute_region_disk
        outputOnly: [diskEncryptionKey.sha256, sourceImageEncryptionKey.sha256, sourceSnapshotEncryptionKey.sha256]
      RegionHealthCheck:
        evidence: terraform google_compute_region_health_check
        exclusive:
          - [grpcHealthCheck, grpcTlsHealthCheck, http2HealthCheck, httpHealthCheck, httpsHealthCheck, sslHealthCheck, tcpHealthCheck]
      RegionHealthSource:
        evidence: terraform google_compute_region_health_source
        immutable: [sourceType]
      RegionNetworkEndpointGroup:
        evidence: terraform google_compute_region_network_endpoint_group
        exclusive: [[appEngine, cloudFunction, cloudRun]]
      RegionSecurityPolicy:
        evidence: terraform google_compute_region_security_policy
        unordered: [advancedOptionsConfig.jsonCustomConfig.contentTypes]
      RegionSecurityPolicyRulePart:
        evidence: terraform google_compute_region_security_policy_rule
        not: {required: [match]}
      RegionTargetHttpsProxy:
        evidence: terraform google_compute_region_target_https_proxy
        createOnly: [description]
      RegionUrlMap:
        evidence: terraform google_compute_region_url_map
        exclusive: [[defaultRouteAction, defaultUrlRedirect]]
      Reservation:
        evidence: terraform google_compute_reservation
        createOnly: [description]
        immutable: [deleteAfterDuration.nanos]
      ResourcePolicy:
        evidence: terraform google_compute_resource_policy
        exclusive:
          - [diskConsistencyGroupPolicy, groupPlacementPolicy, instanceSchedulePolicy, snapshotSchedulePolicy]
          - [snapshotSchedulePolicy.schedule.dailySchedule, snapshotSchedulePolicy.schedule.hourlySchedule,
            snapshotSchedulePolicy.schedule.weeklySchedule]
          - [workloadPolicy.acceleratorTopology, workloadPolicy.maxTopologyDistance]
          - [workloadPolicy.acceleratorTopologyMode, workloadPolicy.maxTopologyDistance]
        immutable: [groupPlacementPolicy.gpuTopology, workloadPolicy.type, workloadPolicy.maxTopologyDistance,
          workloadPolicy.acceleratorTopology, workloadPolicy.acceleratorTopologyMode]
        unordered: [snapshotSchedulePolicy.schedule.weeklySchedule.dayOfWeeks, snapshotSchedulePolicy.snapshotProperties.storageLocations]
      Route:
        evidence: terraform google_compute_route
        exclusive: [[nextHopGateway, nextHopIlb, nextHopInstance, nextHopIp, nextHopVpnTunnel]]
        outputOnly: [nextHopNetwork]
      Router:
        evidence: terraform google_compute_router
        exclusive: [[nccGateway, network]]
      RouterNat:
        evidence: terraform google_compute_router_nat
        immutable: [endpointTypes, type]
        sticky: [endpointTypes]
        unordered: [natIps, drainNatIps, subnetworks, "subnetworks[*].sourceIpRangesToNat", "subnetworks[*].secondaryIpRangeNames",
          nat64Subnetworks, rules, "rules[*].action.sourceNatActiveIps", "rules[*].action.sourceNatDrainIps",
          "rules[*].action.sourceNatActiveRanges", "rules[*].action.sourceNatDrainRanges"]
        also:
          - evidence: terraform google_compute_router_nat_address
            unordered: [natIps, drainNatIps]
      SecurityPolicyRulePart:
        evidence: terraform google_compute_security_policy_rule
        not: {required: [match]}
      ServiceAttachment:
        evidence: terraform google_compute_service_attachment
        immutable: [domainNames]
        unordered: [natSubnets, consumerRejectLists, consumerAcceptLists]
      Snapshot:
        evidence: terraform google_compute_snapshot
        exclusive: [[sourceDisk, sourceInstantSnapshot]]
        outputOnly: [snapshotEncryptionKey.sha256]
      StoragePool:
        evidence: terraform google_compute_storage_pool
        createOnly: [description]
        immutable: [storagePoolType, capacityProvisioningType, performanceProvisioningType, params]
        sticky: [capacityProvisioningType, performanceProvisioningType]
      TargetHttpsProxy:
        evidence: terraform google_compute_target_https_proxy
        createOnly: [description]
      UrlMap:
        evidence: terraform google_compute_url_map
        exclusive:
          - [defaultRouteAction, defaultUrlRedirect]
          - [defaultRouteAction.cachePolicy.cacheKeyPolicy.excludedQueryParameters,
            defaultRouteAction.cachePolicy.cacheKeyPolicy.includedQueryParameters]
      VpnGateway:
        evidence: terraform google_compute_ha_vpn_gateway
        not: {outputOnly: ["vpnInterfaces[*].id"]}
      VpnTunnel:
        evidence: terraform google_compute_vpn_tunnel
        exclusive: [[peerExternalGateway, peerGcpGateway]]
        outputOnly: [sharedSecretHash]
        unordered: [localTrafficSelector, remoteTrafficSelector]
        unread: [sharedSecret]
