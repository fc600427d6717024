versions:
  v1:
    collections:
      projects.locations.scopes.rbacrolebindings: {evidence: judgment, name: Rbacrolebinding}

collections:
  projects.locations.memberships.rbacrolebindings: {evidence: judgment, name: MembershipRbacRoleBinding}
  projects.locations.scopes.rbacrolebindings: {evidence: judgment, name: ScopeRbacRoleBinding}

holdings:
  evidence: judgment model-labelled
  data: [Namespace]
  none: [Binding, Feature, Fleet, Membership, MembershipRbacRoleBinding, Rbacrolebinding, RolloutSequence, Scope,
    ScopeRbacRoleBinding]
