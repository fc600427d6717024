holdings:
  evidence: judgment model-labelled
  none: [Brand, DestGroup, IdentityAwareProxyClient]
