types:
  Membership:
    - evidence: terraform google_gke_hub_membership
      immutable: [endpoint, authority.issuer]
  Namespace:
    - evidence: terraform google_gke_hub_namespace
      immutable: [scope]
  Rbacrolebinding:
    - evidence: terraform google_gke_hub_scope_rbac_role_binding
      exclusive: [[group, user], [role.customRole, role.predefinedRole]]
versions:
  v1alpha:
    types:
      ScopeRbacRoleBinding:
        - evidence: terraform google_gke_hub_scope_rbac_role_binding
          exclusive: [[group, user], [role.customRole, role.predefinedRole]]
