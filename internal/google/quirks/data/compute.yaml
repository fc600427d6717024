all:
  evidence: judgment
  linkRoot: https://www.googleapis.com/
  operationLog: true
  fields:
    - {path: network, names: global/networks}
    - {path: subnetwork, names: "regions/{region}/subnetworks"}
    - {path: "networkInterfaces[*].network", names: global/networks}
    - {path: "properties.networkInterfaces[*].network", names: global/networks}
  setters:
    - method: setLabels
      sets: [{path: labels, as: labels}]

types:
  DiskResourcePolicyAttachment: &attachment
    evidence: terraform google_compute_disk_resource_policy_attachment
    fields: [{path: resourcePolicy, names: "regions/{region}/resourcePolicies"}]
  RegionDiskResourcePolicyAttachment: *attachment
  InstanceResourcePolicyAttachment: *attachment
  # Parts of a parent.
  NetworkPeering:
    evidence: judgment
    replace: [peerNetwork]
    bound: [peerNetwork]
    clashes: [{same: [network, peerNetwork], reason: a network has one peering with each other network}]
    fields:
      - {path: peerNetwork, names: global/networks}
      - {path: exportSubnetRoutesWithPublicIp, assumed: "true"}
      - {path: stackType, assumed: IPV4_ONLY}
  NetworkPeeringRoutesConfig: {evidence: judgment, fields: [{path: exportSubnetRoutesWithPublicIp, assumed: "true"}]}
  SharedVpcService:
    evidence: judgment
    clashes: [{same: [serviceProject], reason: a project can be attached to one host only}]

  # Capacity.
  Reservation:
    evidence: judgment
    listsWhole: true
    replace:
      - specificReservation.instanceProperties
      - specificReservationRequired
      - aggregateReservation.vmFamily
    replaceWarning: >-
      capacity is at stake: a replacement gives up the machines that this reservation holds, and Google may
      have none for the new one
    echoed: [specificReservation.count, specificReservation.instanceProperties.machineType]
    unread: [deleteAfterDuration] # comes back as deleteAtTime
    projects: [shareSettings.projectMap, shareSettings.projectMap.*.projectId, "shareSettings.projects[*]"]
    unordered: [shareSettings.projects]
    fields:
      - {path: specificReservation.count, min: 1}
      - {path: shareSettings.shareType, assumed: LOCAL}
      - {path: reservationSharingPolicy.serviceShareType, assumed: DISALLOW_ALL}
    setters:
      - method: resize
        sets: [{path: specificReservation.count, as: specificSkuCount}]
    update:
      mask: paths
      paths:
        - shareSettings.projectMap.*
        - shareSettings.shareType
        - reservationSharingPolicy.serviceShareType
        - deleteAtTime
        - deleteAfterDuration.seconds
        - enableEmergentMaintenance
        - schedulingType
      with: [shareSettings.shareType]
      removeApart: [shareSettings.projectMap]

  FutureReservation:
    evidence: judgment
    unread: [timeWindow.duration] # comes back as endTime

  Autoscaler: &autoscaler
    evidence: judgment
    listsWhole: true
    update: {verb: PUT}
    bound: [target]
    echoed: [autoscalingPolicy.minNumReplicas, autoscalingPolicy.maxNumReplicas]
    fields:
      - {path: autoscalingPolicy.coolDownPeriodSec, assumed: "60"}
      - {path: autoscalingPolicy.mode, assumed: "ON"}
  RegionAutoscaler: *autoscaler

  NodeTemplate:
    evidence: judgment
    listsWhole: true
    echoed: [nodeAffinityLabels]
    fields:
      - {path: serverBinding.type, assumed: RESTART_NODE_ON_ANY_SERVER}

  NodeGroup:
    evidence: judgment
    listsWhole: true
    bound: [nodeTemplate]
    replaceWarning: a replacement gives up the group's nodes, and Google may have none for the new one
    projects: [shareSettings.projectMap, shareSettings.projectMap.*.projectId]
    fields:
      - {path: maintenancePolicy, assumed: DEFAULT}
    setters:
      - method: setNodeTemplate
        sets: [{path: nodeTemplate, as: nodeTemplate}]
    also:
      # To shrink, a call must name the nodes that go.
      - evidence: discovery nodeGroups.addNodes
        fields: [{path: initialNodeCount, shownAs: size, shrink: refuse, grows: true}]
        setters: [{method: addNodes, sets: [{path: initialNodeCount, as: additionalNodeCount, increase: true}]}]

  # Machines.
  Instance:
    evidence: judgment
    listsWhole: true
    replace:
      - hostname
      - confidentialInstanceConfig
      - instanceEncryptionKey
      - sourceMachineImage
      - "disks[0].initializeParams.sourceImage"
      - "disks[0].initializeParams.sourceSnapshot"
    replaceWarning: >-
      a replacement loses the machine's local SSDs, every disk with autoDelete, and its ephemeral addresses
    takes: [{path: "disks[*].source", if: autoDelete}]
    bound:
      - "networkInterfaces[*].network"
      - "networkInterfaces[*].subnetwork"
      - "disks[*].source"
      - "resourcePolicies[*]"
    unordered: [tags.items, metadata.items, "serviceAccounts[*].scopes", resourcePolicies]
    unread: [sourceMachineImageEncryptionKey, instanceEncryptionKey.rawKey, "disks[*].diskEncryptionKey.rawKey"]
    fields:
      - path: machineType
        names: "zones/{zone}/machineTypes"
        warning: &restarts >-
          a running machine restarts for this change, unless mostDisruptiveAllowedAction forbids it
      - {path: minCpuPlatform, warning: *restarts}
      - {path: serviceAccounts, warning: *restarts}
      - {path: scheduling, warning: *restarts}
      - {path: guestAccelerators, warning: *restarts}
      - {path: shieldedInstanceConfig, warning: *restarts}
      - {path: advancedMachineFeatures, warning: *restarts}
      - {path: displayDevice, warning: *restarts}
      - {path: networkPerformanceConfig, warning: *restarts}
      - {path: reservationAffinity, warning: *restarts}
      - {path: scheduling.provisioningModel, assumed: STANDARD}
    # The setters for the machine type, service account and the like need a stopped
    # machine. The general update stops and starts it by itself, all or nothing.
    update:
      verb: PUT
      paths:
        - description
        - canIpForward
        - machineType
        - minCpuPlatform
        - serviceAccounts
        - scheduling
        - guestAccelerators
        - shieldedInstanceConfig
        - advancedMachineFeatures
        - displayDevice
        - networkPerformanceConfig
        - reservationAffinity
        - params.resourceManagerTags
    createOnly: ["disks[0]", "disks[*].initializeParams"] # the boot disk is never detached
    defaults: {mostDisruptiveAllowedAction: RESTART}
    lists:
      - {path: disks, key: deviceName, add: attachDisk, remove: detachDisk}
      - &resourcePolicies
        {path: resourcePolicies, add: addResourcePolicies, remove: removeResourcePolicies, as: "resourcePolicies[0]"}
    setters:
      - method: setTags
        sets: [{path: tags}]
      - method: setMetadata
        sets: [{path: metadata}]
      - method: setDeletionProtection
        sets: [{path: deletionProtection, as: deletionProtection}]
    also:
      - evidence: discovery instances.addAccessConfig
        lists:
          - path: "networkInterfaces[*].accessConfigs"
            key: name
            keyAs: accessConfig
            within: {networkInterface: name}
            add: addAccessConfig
            remove: deleteAccessConfig
        fields: [{path: "networkInterfaces[*].accessConfigs", warning: an ephemeral external address that is changed or removed is lost}]
      # Only a dynamic interface, which has a VLAN tag, can join a machine that exists.
      - evidence: discovery instances.addNetworkInterface
        appends:
          - path: networkInterfaces
            needs: vlan
            add: addNetworkInterface
            remove: deleteNetworkInterface
            key: name
            keyAs: networkInterfaceName
      - evidence: discovery disks.resize
        mutable: ["disks[0].initializeParams.diskSizeGb", "disks[0].diskSizeGb"]
        sticky: ["disks[0].initializeParams.diskSizeGb", "disks[0].diskSizeGb"]
        fields:
          - {path: "disks[0].initializeParams.diskSizeGb", shownAs: "disks[0].diskSizeGb", shrink: refuse, grows: true}
          - {path: "disks[0].diskSizeGb", shrink: refuse}
        setters:
          - {method: disks.resize, "on": "disks[0].source", sets: [{path: "disks[0].initializeParams.diskSizeGb", as: sizeGb}]}
          - {method: disks.resize, "on": "disks[0].source", sets: [{path: "disks[0].diskSizeGb", as: sizeGb}]}
      - evidence: judgment # the service fills these in
        sticky: ["networkInterfaces[*].networkIP", "networkInterfaces[*].stackType"]

  InstanceTemplate: &template
    evidence: judgment
    listsWhole: true
    unordered: [properties.tags.items, properties.metadata.items, "properties.serviceAccounts[*].scopes"]
  RegionInstanceTemplate: *template

  InstanceGroup:
    evidence: judgment
    replaceWarning: the new group starts with no members
    bound: [network]
    unordered: [namedPorts]
    setters:
      - method: setNamedPorts
        sets: [{path: namedPorts, as: namedPorts}]

  InstanceGroupManager: &group
    evidence: judgment
    listsWhole: true
    replace: [baseInstanceName, distributionPolicy.zones]
    replaceWarning: a replacement deletes every machine of the group
    stable: [instanceGroup]
    bound:
      - instanceTemplate
      - "versions[*].instanceTemplate"
      - "autoHealingPolicies[*].healthCheck"
      - "targetPools[*]"
    unordered: [targetPools, namedPorts, distributionPolicy.zones]
    fields:
      - {path: targetSize, min: 0}
    setters:
      - &setInstanceTemplate
        method: setInstanceTemplate
        sets: [{path: instanceTemplate, as: instanceTemplate}]
      - &setTargetPools
        method: setTargetPools
        sets: [{path: targetPools, as: targetPools}]
      - &resizeGroup
        method: resize
        sets: [{path: targetSize, as: size}]
      - method: instanceGroups.setNamedPorts
        sets: [{path: namedPorts, as: namedPorts}]
  RegionInstanceGroupManager:
    evidence: judgment
    listsWhole: true
    <<: *group
    setters:
      - *setInstanceTemplate
      - *setTargetPools
      - *resizeGroup
      - method: regionInstanceGroups.setNamedPorts
        sets: [{path: namedPorts, as: namedPorts}]

  # Storage.
  Disk: &disk
    evidence: judgment
    listsWhole: true
    replace:
      - type
      - sourceImage
      - sourceSnapshot
      - sourceInstantSnapshot
      - sourceDisk
      - sourceStorageObject
      - diskEncryptionKey.rawKey
      - diskEncryptionKey.rsaEncryptedKey
      - physicalBlockSizeBytes
      - replicaZones
      - storagePool
      - enableConfidentialCompute
    replaceWarning: a replacement loses the data on the disk; take a snapshot first
    bound: ["resourcePolicies[*]", storagePool]
    unordered: [replicaZones, resourcePolicies, guestOsFeatures, licenses]
    unread:
      - sourceImage # a family comes back as the image that it stood for
      - sourceStorageObject
      - diskEncryptionKey.rawKey
      - diskEncryptionKey.rsaEncryptedKey
      - sourceImageEncryptionKey
      - sourceSnapshotEncryptionKey
    fields:
      - {path: sizeGb, min: 1, shrink: refuse}
      - {path: physicalBlockSizeBytes, assumed: "4096"}
    wait: &ready {path: status, until: [READY, UNAVAILABLE], failed: [FAILED]}
    update:
      mask: paths
      paths: [provisionedIops, provisionedThroughput, accessMode, architecture, licenses, guestOsFeatures]
    setters:
      - method: resize
        sets: [{path: sizeGb, as: sizeGb}]
    lists: [*resourcePolicies]
  RegionDisk: *disk

  Image:
    evidence: judgment
    listsWhole: true
    replace:
      - sourceDisk
      - sourceImage
      - sourceSnapshot
      - rawDisk
      - diskSizeGb
      - guestOsFeatures
      - licenses
      - storageLocations
      - imageEncryptionKey
      - shieldedInstanceInitialState
    replaceWarning: the new image is made from what its source holds now, and the old one's contents are lost
    unordered: [guestOsFeatures, licenses]
    caseless: ["storageLocations[*]"]
    unread:
      - sourceImage
      - rawDisk
      - imageEncryptionKey.rawKey
      - imageEncryptionKey.rsaEncryptedKey
      - sourceDiskEncryptionKey
      - sourceImageEncryptionKey
      - sourceSnapshotEncryptionKey
    update:
      paths: [family, description]
    wait: *ready

  Snapshot: &snapshot
    evidence: judgment
    listsWhole: true
    replaceWarning: the new snapshot holds what the disk holds now, and the old one's data is lost
    caseless: ["storageLocations[*]"]
    unread: [snapshotEncryptionKey.rawKey, snapshotEncryptionKey.rsaEncryptedKey, sourceDiskEncryptionKey]
    fields:
      - {path: snapshotType, assumed: STANDARD}
    wait: *ready
  RegionSnapshot: *snapshot

  # Networks. A description that no method can change is refused, not worth a replacement.
  Network:
    evidence: judgment
    listsWhole: true
    replace: [autoCreateSubnetworks, IPv4Range, networkProfile]
    replaceWarning: a network can be deleted only when empty, so all that is in it must be made anew too
    fields:
      - {path: mtu, min: 1300, max: 8896, assumed: "1460"}
      - {path: routingConfig.routingMode, assumed: REGIONAL}
      - {path: networkFirewallPolicyEnforcementOrder, assumed: AFTER_CLASSIC_FIREWALL}
    update:
      paths: [routingConfig, mtu, enableUlaInternalIpv6, internalIpv6Range, networkFirewallPolicyEnforcementOrder]

  Subnetwork:
    evidence: judgment
    listsWhole: true
    replace: [network, reservedInternalRange, resolveSubnetMask]
    replaceWarning: a subnetwork can be deleted only when empty, so all that has an address in it loses that address
    # Cloud Run keeps its addresses for an hour or two after the service has gone.
    retry: [{message: addresses/serverless-}]
    clashes:
      - same: [project, network]
        overlap: [ipCidrRange, "secondaryIpRanges[*].ipCidrRange"]
        reason: ranges in one network cannot overlap
    bound: [network]
    unordered: [secondaryIpRanges, logConfig.metadataFields]
    fields:
      - {path: ipCidrRange, shrink: replace}
      - {path: purpose, assumed: PRIVATE, synonyms: [[PRIVATE, PRIVATE_RFC_1918]]}
      - {path: stackType, assumed: IPV4_ONLY}
    createOnly: [description, params]
    setters:
      - method: expandIpCidrRange
        sets: [{path: ipCidrRange, as: ipCidrRange}]
      - method: setPrivateIpGoogleAccess
        sets: [{path: privateIpGoogleAccess, as: privateIpGoogleAccess}]

  Firewall:
    evidence: judgment
    listsWhole: true
    replace: [network, direction]
    createOnly: [params]
    bound: [network]
    caseless: ["allowed[*].IPProtocol", "denied[*].IPProtocol"]
    unordered:
      - allowed
      - denied
      - "allowed[*].ports"
      - "denied[*].ports"
      - sourceRanges
      - destinationRanges
      - sourceTags
      - targetTags
      - sourceServiceAccounts
      - targetServiceAccounts
    echoed: [priority]
    fields:
      - {path: direction, assumed: INGRESS}
      - {path: network, assumed: global/networks/default}
      - {path: priority, min: 0, max: 65535}
    also:
      - evidence: terraform google_compute_firewall
        everything:
          - path: sourceRanges
            means: every address on the internet
            spelled: 0.0.0.0/0
            unless: [sourceTags, sourceServiceAccounts]
            except: {direction: EGRESS}
      - evidence: discovery
        everything:
          - {path: destinationRanges, means: every destination}
          - {path: targetTags, means: &machines every machine in the network, unless: [targetServiceAccounts]}
          - {path: targetServiceAccounts, means: *machines, unless: [targetTags]}
          - {path: "allowed[*].ports", means: every port}
          - {path: "denied[*].ports", means: every port}

  Router:
    evidence: judgment
    listsWhole: true
    replace: [network, encryptedInterconnectRouter, nccGateway]
    createOnly: [params]
    replaceWarning: a replacement ends the router's BGP sessions, and its NAT loses the addresses that Google picked
    bound: [network, "nats[*].natIps[*]", "nats[*].drainNatIps[*]", "nats[*].subnetworks[*].name"]
    unordered:
      - nats
      - "nats[*].natIps"
      - "nats[*].drainNatIps"
      - "nats[*].subnetworks"
      - "nats[*].subnetworks[*].sourceIpRangesToNat"
      - "nats[*].subnetworks[*].secondaryIpRangeNames"
      - "nats[*].rules"
      - bgp.advertisedIpRanges
    fields:
      - {path: bgp.keepaliveInterval, assumed: "20", min: 20, max: 60}
      - {path: bgp.advertiseMode, assumed: DEFAULT}

  Route:
    evidence: judgment
    listsWhole: true
    bound: [network]
    unordered: [tags]
    fields:
      - {path: priority, assumed: "1000", min: 0, max: 65535}
    everything: [{path: tags, means: *machines}]

  PacketMirroring:
    evidence: discovery
    everything: [{path: filter.cidrRanges, means: all IPv4 traffic}, {path: filter.IPProtocols, means: every protocol}]

  Address: &address
    evidence: judgment
    listsWhole: true
    replaceWarning: a replacement releases the IP address, and Google may give it to someone else
    bound: [network, subnetwork]
    stable: [address]
    fields:
      - {path: addressType, assumed: EXTERNAL}
      - {path: ipVersion, assumed: IPV4}
  GlobalAddress: *address

  # Policies.
  SecurityPolicy: &securityPolicy
    evidence: judgment
    replace: [type]
    unordered: [rules, "rules[*].match.config.srcIpRanges", advancedOptionsConfig.userIpRequestHeaders]
    fields:
      - {path: type, assumed: CLOUD_ARMOR}
      - {path: "rules[*].priority", min: 0, max: 2147483647}
    lists:
      - {path: rules, key: priority, add: addRule, patch: patchRule, remove: removeRule, keep: ["2147483647"]}
  RegionSecurityPolicy: *securityPolicy

  FirewallPolicy: &firewallPolicy
    evidence: judgment
    replace: [shortName, displayName, policyType]
    bound: ["associations[*].attachmentTarget"]
    unordered:
      - rules
      - associations
      - "rules[*].match.srcIpRanges"
      - "rules[*].match.destIpRanges"
    caseless: ["rules[*].match.layer4Configs[*].ipProtocol"]
    everything:
      - {path: "rules[*].match.layer4Configs[*].ports", means: every port}
      - {path: "rules[*].targetResources", means: every network}
      - {path: "rules[*].targetServiceAccounts", means: *machines, unless: [targetSecureTags]}
      - {path: "rules[*].targetSecureTags", means: *machines, unless: [targetServiceAccounts]}
    fields:
      - {path: policyType, assumed: VPC_POLICY}
      - {path: "rules[*].priority", min: 0, max: 2147483647}
    lists:
      - path: rules
        key: priority
        add: addRule
        patch: patchRule
        remove: removeRule
        keep: ["2147483644", "2147483645", "2147483646", "2147483647"]
      - {path: associations, key: name, add: addAssociation, remove: removeAssociation}
  NetworkFirewallPolicy: *firewallPolicy
  RegionNetworkFirewallPolicy: *firewallPolicy

  # Load balancing.
  HealthCheck: &healthCheck
    evidence: judgment
    listsWhole: true
    update: {verb: PUT} # the check of one protocol must go as that of another comes
    unordered: [sourceRegions]
    fields:
      - {path: checkIntervalSec, assumed: "5", min: 1, max: 300}
      - {path: timeoutSec, assumed: "5", min: 1, max: 300}
      - {path: healthyThreshold, assumed: "2"}
      - {path: unhealthyThreshold, assumed: "2"}
      - {path: httpHealthCheck.requestPath, assumed: "/"}
      - {path: httpsHealthCheck.requestPath, assumed: "/"}
  RegionHealthCheck: *healthCheck

  BackendService: &backendService
    evidence: judgment
    listsWhole: true
    bound: ["healthChecks[*]", "backends[*].group", securityPolicy, edgeSecurityPolicy, network]
    unordered: [backends, healthChecks, customRequestHeaders, customResponseHeaders]
    unread: [iap.oauth2ClientSecret] # only its hash returns
    late: [securityPolicy, edgeSecurityPolicy]
    createOnly: [params]
    fields:
      - {path: timeoutSec, assumed: "30", min: 1, max: 2147483647}
    setters:
      - &setSecurityPolicy
        method: setSecurityPolicy
        sets: [{path: securityPolicy, as: securityPolicy}]
      - &setEdgeSecurityPolicy
        method: setEdgeSecurityPolicy
        sets: [{path: edgeSecurityPolicy, as: securityPolicy}]
  RegionBackendService:
    evidence: judgment
    listsWhole: true
    <<: *backendService
    # Only a global service can migrate from one scheme to another.
    replace: [loadBalancingScheme, network, haPolicy.fastIPMove]
    late: [securityPolicy]
    setters: [*setSecurityPolicy]

  BackendBucket:
    evidence: judgment
    listsWhole: true
    bound: [edgeSecurityPolicy]
    unordered: [customResponseHeaders]
    late: [edgeSecurityPolicy]
    createOnly: [params]
    setters: [*setEdgeSecurityPolicy]
  RegionBackendBucket:
    evidence: judgment
    unordered: [customResponseHeaders]

  NetworkEndpointGroup: &endpointGroup
    evidence: judgment
    listsWhole: true
    replaceWarning: endpoints that were attached to the group are not carried over
    bound: [network, subnetwork]
  RegionNetworkEndpointGroup: *endpointGroup
  GlobalNetworkEndpointGroup: *endpointGroup

  UrlMap: &urlMap
    evidence: judgment
    listsWhole: true
    update: {verb: PUT} # a default service, action and redirect exclude one another
    bound:
      - defaultService
      - "defaultRouteAction.weightedBackendServices[*].backendService"
      - "pathMatchers[*].defaultService"
      - "pathMatchers[*].defaultRouteAction.weightedBackendServices[*].backendService"
      - "pathMatchers[*].pathRules[*].service"
      - "pathMatchers[*].pathRules[*].routeAction.weightedBackendServices[*].backendService"
      - "pathMatchers[*].routeRules[*].service"
      - "pathMatchers[*].routeRules[*].routeAction.weightedBackendServices[*].backendService"
    unordered: [hostRules, "hostRules[*].hosts", "pathMatchers[*].pathRules[*].paths"]
  RegionUrlMap: *urlMap

  TargetHttpProxy: &httpProxy
    evidence: judgment
    listsWhole: true
    bound: [urlMap]
    setters:
      - method: setUrlMap
        sets: [{path: urlMap, as: urlMap}]
  RegionTargetHttpProxy: *httpProxy

  # One patch serves every field, so a proxy is never left between its certificates and
  # a certificate map. The first certificate is the default, so their order counts.
  TargetHttpsProxy: &httpsProxy
    evidence: judgment
    listsWhole: true
    bound: [urlMap, "sslCertificates[*]", sslPolicy, certificateMap]
    fields:
      - {path: quicOverride, assumed: NONE}
  RegionTargetHttpsProxy: *httpsProxy

  TargetTcpProxy: &tcpProxy
    evidence: judgment
    bound: [service]
    fields:
      - {path: proxyHeader, assumed: NONE}
    setters:
      - &setBackendService
        method: setBackendService
        sets: [{path: service, as: service}]
      - &setProxyHeader
        method: setProxyHeader
        sets: [{path: proxyHeader, as: proxyHeader}]
  RegionTargetTcpProxy:
    evidence: judgment
    <<: *tcpProxy
    setters: []
  TargetSslProxy:
    evidence: judgment
    <<: *tcpProxy
    bound: [service, "sslCertificates[*]", sslPolicy]
    setters:
      - *setBackendService
      - *setProxyHeader
      - method: setCertificateMap
        sets: [{path: certificateMap, as: certificateMap}]
      - method: setSslCertificates
        sets: [{path: sslCertificates, as: sslCertificates}]
      - method: setSslPolicy
        sets: [{path: sslPolicy, as: sslPolicy}]

  TargetGrpcProxy:
    evidence: judgment
    replace: [urlMap, validateForProxyless]
    bound: [urlMap]

  TargetPool:
    evidence: judgment
    bound: ["healthChecks[*]", backupPool, securityPolicy]
    unordered: [instances]
    fields:
      - {path: sessionAffinity, assumed: NONE}
    setters:
      - method: setBackup
        sets: [{path: backupPool, as: target}, {path: failoverRatio, as: failoverRatio}]
      - *setSecurityPolicy
    late: [securityPolicy]
    lists:
      - {path: instances, add: addInstance, remove: removeInstance, as: "instances[0].instance"}
      - {path: healthChecks, add: addHealthCheck, remove: removeHealthCheck, as: "healthChecks[0].healthCheck"}

  SslCertificate: &certificate
    evidence: judgment
    listsWhole: true
    replaceWarning: a new managed certificate serves nothing until it is provisioned, which can take an hour or more
    unread: [privateKey, selfManaged.privateKey]
    fields:
      - {path: type, assumed: SELF_MANAGED}
  RegionSslCertificate: *certificate

  SslPolicy: &sslPolicy
    evidence: judgment
    unordered: [customFeatures]
    fields:
      - {path: profile, assumed: COMPATIBLE}
      - {path: minTlsVersion, assumed: TLS_1_0}
    createOnly: [description]
  RegionSslPolicy: *sslPolicy

  ForwardingRule: &forwardingRule
    evidence: judgment
    listsWhole: true
    replaceWarning: a replacement interrupts traffic, and loses the IP address unless an Address reserves it
    bound: [target, backendService, network, subnetwork, IPAddress]
    stable: [IPAddress]
    unordered: [ports, sourceIpRanges]
    fields:
      - {path: portRange, form: portRange}
      - {path: IPProtocol, assumed: TCP}
      - {path: ipVersion, assumed: IPV4}
      - {path: loadBalancingScheme, assumed: EXTERNAL}
    setters:
      - method: setTarget
        sets: [{path: target, as: target}]
    replace:
      - IPAddress
      - IPAddresses
      - IPProtocol
      - ipVersion
      - portRange
      - ports
      - allPorts
      - network
      - subnetwork
      - backendService
      - loadBalancingScheme
      - serviceLabel
      - isMirroringCollector
      - noAutomateDnsZone
    update:
      paths: [allowGlobalAccess, allowPscGlobalAccess, networkTier, sourceIpRanges]
  GlobalForwardingRule:
    evidence: judgment
    listsWhole: true
    <<: *forwardingRule
    replace: [IPAddress, IPAddresses, IPProtocol, ipVersion, portRange, network, subnetwork, noAutomateDnsZone]
    update:
      paths:
        - networkTier
        - loadBalancingScheme
        - externalManagedBackendBucketMigrationState
        - externalManagedBackendBucketMigrationTestingPercentage
  ResourcePolicy: {evidence: judgment, listsWhole: true}
  VpnTunnel: {evidence: judgment, listsWhole: true}
  VpnGateway: {evidence: judgment, listsWhole: true}
  ServiceAttachment: {evidence: judgment, listsWhole: true}

collections:
  regionNetworkFirewallPolicies: {evidence: judgment, id: body}
  networkFirewallPolicies: {evidence: judgment, id: body}
  firewallPolicies: {evidence: judgment, id: server}
  organizationSecurityPolicies: {evidence: judgment, id: server}

objects:
  Autoscaler: {evidence: discovery, required: [target], also: [{evidence: judgment, required: [autoscalingPolicy]}]}
  AutoscalingPolicy: {evidence: discovery, required: [maxNumReplicas]}
  # Marked as output, yet taken on insert.
  InstanceGroupManager: {evidence: judgment, not: {outputOnly: [namedPorts]}}
  InstanceGroup: {evidence: judgment, not: {outputOnly: [namedPorts, network]}}
  # Marked as output, yet set through methods of their own.
  BackendService: {evidence: judgment, not: {outputOnly: [securityPolicy, edgeSecurityPolicy]}}
  BackendBucket: {evidence: judgment, not: {outputOnly: [edgeSecurityPolicy]}}
  TargetPool: {evidence: judgment, not: {outputOnly: [securityPolicy]}}
  NodeTemplate: {evidence: discovery, patterns: {name: '[a-z](?:[-a-z0-9]{0,61}[a-z0-9])?'}}
  NodeGroup: {evidence: discovery, patterns: {name: '[a-z](?:[-a-z0-9]{0,61}[a-z0-9])?'}}

holdings:
  evidence: judgment model-labelled
  data: [InstanceGroupManagerInstanceConfig, RegionInstanceGroupManagerInstanceConfig,
    Disk, FutureReservation, Image, Instance, InstantSnapshot, InstantSnapshotGroup, Interconnect, MachineImage, NodeGroup,
    RegionCommitment, RegionDisk, RegionInstantSnapshot, RegionInstantSnapshotGroup, RegionSnapshot, Reservation, Snapshot,
    SnapshotGroup, StoragePool, ZoneQueuedResource]
  none: [BackendBucketSignedUrlKey, BackendServiceSignedUrlKey, DiskResourcePolicyAttachment, FirewallPolicyAssociationPart,
    FirewallPolicyRulePart, GlobalNetworkEndpoint, InstanceGroupMembership, InstanceGroupNamedPort,
    InstanceResourcePolicyAttachment, NetworkFirewallPolicyAssociationPart, NetworkFirewallPolicyRulePart, NetworkPeering,
    OrganizationSecurityPolicyAssociationPart, OrganizationSecurityPolicyRulePart, RegionDiskResourcePolicyAttachment,
    RegionNetworkEndpoint, RegionNetworkFirewallPolicyAssociationPart, RegionNetworkFirewallPolicyRulePart,
    RegionSecurityPolicyRulePart, RouterNamedSetPart, RouterNat, RouterRoutePolicyPart, SecurityPolicyRulePart,
    SharedVpcHost, SharedVpcService, ZoneNetworkEndpoint,
    AcceleratorInterconnect, AcceleratorPodController, Address, AliasNetworkEndpoint, Autoscaler, BackendBucket,
    BackendService, CrossSiteNetwork, DhcpOptionsConfig, ExternalVpnGateway, Firewall, FirewallPolicy,
    FolderGlobalVmExtensionPolicy, FolderRolloutPlan, FolderZoneVmExtensionPolicy, ForwardingRule, GlobalAddress,
    GlobalForwardingRule, GlobalNetworkEndpointGroup, GlobalPublicDelegatedPrefix, GlobalVmExtensionPolicy, HaController,
    HealthCheck, HttpHealthCheck, HttpsHealthCheck, InstanceGroup, InstanceGroupManager, InstanceGroupManagerResizeRequest,
    InstanceTemplate, InterconnectAttachment, InterconnectAttachmentGroup, InterconnectGroup, License, Network, NetworkAttachment,
    NetworkEdgeSecurityService, NetworkEndpointGroup, NetworkFirewallPolicy, NodeTemplate, OrganizationGlobalVmExtensionPolicy,
    OrganizationRolloutPlan, OrganizationSecurityPolicy, OrganizationZoneVmExtensionPolicy, PacketMirroring,
    PublicAdvertisedPrefix, PublicDelegatedPrefix, RegionAutoscaler, RegionBackendBucket, RegionBackendService,
    RegionCompositeHealthCheck, RegionHealthAggregationPolicy, RegionHealthCheck, RegionHealthCheckService, RegionHealthSource,
    RegionInstanceGroupManager, RegionInstanceGroupManagerResizeRequest, RegionInstanceTemplate, RegionMultiMig,
    RegionNetworkEndpointGroup, RegionNetworkFirewallPolicy, RegionNetworkPolicy, RegionNotificationEndpoint,
    RegionSecurityPolicy, RegionSslCertificate, RegionSslPolicy, RegionTargetHttpProxy, RegionTargetHttpsProxy,
    RegionTargetTcpProxy, RegionUrlMap, ResourcePolicy, RolloutPlan, Route, Router, SecurityPolicy, ServiceAttachment,
    SslCertificate, SslPolicy, Subnetwork, TargetGrpcProxy, TargetHttpProxy, TargetHttpsProxy, TargetInstance, TargetPool,
    TargetSslProxy, TargetTcpProxy, TargetVpnGateway, UrlMap, VpnGateway, VpnTunnel, WireGroup, ZoneVmExtensionPolicy]
  except:
    InstanceGroupManager: &stateful [{path: statefulPolicy.preservedState.disks}]
    RegionInstanceGroupManager: *stateful
