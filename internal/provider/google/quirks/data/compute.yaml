all:
  linkRoot: https://www.googleapis.com/
  operationLog: true
  fields:
    - {path: network, names: global/networks}
    - {path: "networkInterfaces[*].network", names: global/networks}
    - {path: "properties.networkInterfaces[*].network", names: global/networks}
  setters:
    - method: setLabels
      sets: [{path: labels, as: labels}]

types:
  Reservation:
    replace:
      - specificReservation.instanceProperties
      - specificReservation.sourceInstanceTemplate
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

  Autoscaler: &autoscaler
    update: {verb: PUT}
    bound: [target]
    echoed: [autoscalingPolicy.minNumReplicas, autoscalingPolicy.maxNumReplicas]
  RegionAutoscaler: *autoscaler

  NodeTemplate:
    echoed: [nodeAffinityLabels]
    fields:
      - {path: serverBinding.type, assumed: RESTART_NODE_ON_ANY_SERVER}

  NodeGroup:
    bound: [nodeTemplate]
    setters:
      - method: setNodeTemplate
        sets: [{path: nodeTemplate, as: nodeTemplate}]

  InstanceGroupManager: &group
    stable: [instanceGroup]
    bound: [instanceTemplate, "versions[*].instanceTemplate", "autoHealingPolicies[*].healthCheck"]
    unordered: [targetPools]
    setters:
      - method: setInstanceTemplate
        sets: [{path: instanceTemplate, as: instanceTemplate}]
      - method: setTargetPools
        sets: [{path: targetPools, as: targetPools}]
      - method: resize
        sets: [{path: targetSize, as: size}]
  RegionInstanceGroupManager: *group

  Network:
    replace: [autoCreateSubnetworks, IPv4Range, networkProfile]
    update:
      paths: [routingConfig, mtu, enableUlaInternalIpv6, internalIpv6Range, networkFirewallPolicyEnforcementOrder]

  Subnetwork:
    replace: [network]
    bound: [network]

  Router:
    replace: [network]
    bound: [network]

  Firewall:
    replace: [network, direction]
    bound: [network]
    caseless: ["allowed[*].IPProtocol", "denied[*].IPProtocol"]
    unordered: [allowed, denied, sourceRanges, destinationRanges, sourceTags, targetTags, sourceServiceAccounts, targetServiceAccounts]
    echoed: [priority]
    fields:
      - {path: direction, assumed: INGRESS}
      - {path: network, assumed: global/networks/default}
      - {path: priority, min: 0, max: 65535}
