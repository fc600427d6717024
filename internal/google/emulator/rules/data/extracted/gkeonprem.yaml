types:
  BareMetalCluster:
    - evidence: terraform google_gkeonprem_bare_metal_cluster
      exclusive: [[loadBalancer.bgpLbConfig, loadBalancer.manualLbConfig, loadBalancer.metalLbConfig]]
      immutable: [adminClusterMembership]
  VmwareAdminCluster:
    - evidence: terraform google_gkeonprem_vmware_admin_cluster
      exclusive:
        - [loadBalancer.f5Config, loadBalancer.manualLbConfig, loadBalancer.metalLbConfig]
        - [networkConfig.dhcpIpConfig, networkConfig.staticIpConfig]
  VmwareCluster:
    - evidence: terraform google_gkeonprem_vmware_cluster
      exclusive:
        - [loadBalancer.f5Config, loadBalancer.manualLbConfig, loadBalancer.metalLbConfig]
        - [networkConfig.dhcpIpConfig, networkConfig.staticIpConfig]
      immutable: [adminClusterMembership, networkConfig.vcenterNetwork]
