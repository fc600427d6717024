types:
  Membership:
    evidence: terraform google_gke_hub_membership
    immutable: [endpoint, authority.issuer]
  Namespace:
    evidence: terraform google_gke_hub_namespace
    immutable: [scope]
  RolloutSequence:
    evidence: terraform google_gke_hub_rollout_sequence
    unordered: [autoUpgradeConfig.rolloutCreationScope.upgradeTypes]
versions:
  v1:
    types:
      Feature:
        evidence: terraform google_gke_hub_feature
        not:
          required: [fleetDefaultMemberConfig.configmanagement.configSync.git.syncRepo,
            fleetDefaultMemberConfig.configmanagement.configSync.oci.syncRepo]
  v1alpha:
    types:
      Feature:
        evidence: terraform google_gke_hub_feature
        not:
          required: [fleetDefaultMemberConfig.configmanagement.configSync.git.syncRepo,
            fleetDefaultMemberConfig.configmanagement.configSync.oci.syncRepo]
  v1beta:
    types:
      Feature:
        evidence: terraform google_gke_hub_feature
        not:
          required: [fleetDefaultMemberConfig.configmanagement.configSync.git.syncRepo,
            fleetDefaultMemberConfig.configmanagement.configSync.oci.syncRepo]
