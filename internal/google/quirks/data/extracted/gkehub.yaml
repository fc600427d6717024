types:
  Membership:
    evidence: terraform google_gke_hub_membership
    immutable: [endpoint, authority.issuer]
  Namespace:
    evidence: terraform google_gke_hub_namespace
    immutable: [scope]
  Rbacrolebinding:
    evidence: terraform google_gke_hub_scope_rbac_role_binding
    exclusive: [[group, user], [role.customRole, role.predefinedRole]]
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
      ScopeRbacRoleBinding:
        evidence: terraform google_gke_hub_scope_rbac_role_binding
        exclusive: [[group, user], [role.customRole, role.predefinedRole]]
  v1beta:
    types:
      Feature:
        evidence: terraform google_gke_hub_feature
        not:
          required: [fleetDefaultMemberConfig.configmanagement.configSync.git.syncRepo,
            fleetDefaultMemberConfig.configmanagement.configSync.oci.syncRepo]
