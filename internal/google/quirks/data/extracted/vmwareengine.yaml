types:
  Cluster:
    evidence: terraform google_vmwareengine_cluster
    timeout: 210m
    not: {required: [nodeTypeConfigs]}
  NetworkPeering:
    evidence: discovery projects.locations.networkPeerings.patch
    update: {paths: [description]}
  NetworkPolicy:
    evidence: discovery projects.locations.networkPolicies.patch
    update: {paths: [edgeServicesCidr, externalIp, internetAccess]}
    also:
      - evidence: terraform google_vmwareengine_network_policy
        immutable: [vmwareEngineNetwork]
  PrivateCloud:
    evidence: discovery projects.locations.privateClouds.patch
    update: {paths: [description, encryptionConfig]}
    also:
      - evidence: terraform google_vmwareengine_private_cloud
        immutable: [type]
        timeout: 6h
        not: {required: [managementCluster.nodeTypeConfigs]}
  PrivateConnection:
    evidence: discovery projects.locations.privateConnections.patch
    update: {paths: [description, routingMode]}
  Subnet:
    evidence: terraform google_vmwareengine_subnet
    outputOnly: [gatewayIp]
  VmwareEngineNetwork:
    evidence: discovery projects.locations.vmwareEngineNetworks.patch
    update: {paths: [description]}
    also:
      - evidence: terraform google_vmwareengine_network
        immutable: [type]
