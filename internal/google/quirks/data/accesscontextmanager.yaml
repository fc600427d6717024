holdings:
  evidence: judgment model-labelled
  none: [AccessLevel, AccessPolicy, AuthorizedOrgsDesc, GcpUserAccessBinding, ServicePerimeter]
