collections:
  projects.locations.memberships.rbacrolebindings: {name: MembershipRbacRoleBinding}
  projects.locations.scopes.rbacrolebindings: {name: ScopeRbacRoleBinding}
versions:
  v1:
    projects.locations.scopes.rbacrolebindings: {name: Rbacrolebinding}
