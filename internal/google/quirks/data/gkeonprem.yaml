holdings:
  evidence: judgment model-labelled
  data: [BareMetalAdminCluster, BareMetalCluster, VmwareAdminCluster, VmwareCluster]
  none: [BareMetalNodePool, VmwareNodePool]
