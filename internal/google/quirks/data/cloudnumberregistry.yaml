holdings:
  evidence: judgment model-labelled
  data: [IpamAdminScope, OrgNumberRegistry, Realm, RegistryBook]
  none: [CustomRange]
