types:
  NetworkPeering:
    - evidence: discovery projects.locations.networkPeerings.patch
      maskPaths: [description]
  NetworkPolicy:
    - evidence: discovery projects.locations.networkPolicies.patch
      maskPaths: [edgeServicesCidr, externalIp, internetAccess]
    - evidence: terraform google_vmwareengine_network_policy
      immutable: [vmwareEngineNetwork]
  PrivateCloud:
    - evidence: discovery projects.locations.privateClouds.patch
      maskPaths: [description, encryptionConfig]
    - evidence: terraform google_vmwareengine_private_cloud
      immutable: [type]
  PrivateConnection:
    - evidence: discovery projects.locations.privateConnections.patch
      maskPaths: [description, routingMode]
  VmwareEngineNetwork:
    - evidence: discovery projects.locations.vmwareEngineNetworks.patch
      maskPaths: [description, etag]
    - evidence: terraform google_vmwareengine_network
      immutable: [type]
