types:
  BareMetalAdminCluster:
    evidence: terraform google_gkeonprem_bare_metal_admin_cluster
    not:
      required: [controlPlane.controlPlaneNodePoolConfig.nodePoolConfig.nodeConfigs, loadBalancer.bgpLbConfig.asn,
        "loadBalancer.bgpLbConfig.bgpPeerConfigs[*].asn", "loadBalancer.bgpLbConfig.bgpPeerConfigs[*].ipAddress",
        loadBalancer.bgpLbConfig.addressPools, "loadBalancer.bgpLbConfig.addressPools[*].pool",
        loadBalancer.bgpLbConfig.loadBalancerNodePoolConfig.nodePoolConfig.nodeConfigs]
  BareMetalCluster:
    evidence: terraform google_gkeonprem_bare_metal_cluster
    exclusive: [[loadBalancer.bgpLbConfig, loadBalancer.manualLbConfig, loadBalancer.metalLbConfig]]
    immutable: [adminClusterMembership]
    not:
      required: [controlPlane.controlPlaneNodePoolConfig.nodePoolConfig.nodeConfigs,
        loadBalancer.metalLbConfig.loadBalancerNodePoolConfig.nodePoolConfig.nodeConfigs,
        loadBalancer.bgpLbConfig.loadBalancerNodePoolConfig.nodePoolConfig.nodeConfigs]
  VmwareAdminCluster:
    evidence: terraform google_gkeonprem_vmware_admin_cluster
    exclusive:
      - [loadBalancer.f5Config, loadBalancer.manualLbConfig, loadBalancer.metalLbConfig]
      - [networkConfig.dhcpIpConfig, networkConfig.staticIpConfig]
  VmwareCluster:
    evidence: terraform google_gkeonprem_vmware_cluster
    exclusive:
      - [loadBalancer.f5Config, loadBalancer.manualLbConfig, loadBalancer.metalLbConfig]
      - [networkConfig.dhcpIpConfig, networkConfig.staticIpConfig]
    immutable: [adminClusterMembership, networkConfig.vcenterNetwork]
    sticky: [networkConfig.vcenterNetwork]
