types:
  IdentityAwareProxyClient:
    evidence: judgment model-labelled
    secret: [secret]
