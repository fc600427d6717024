holdings:
  evidence: judgment model-labelled
  data: [Device, Group]
  none: [AllowlistedDomain, InboundOidcSsoProfile, InboundSamlSsoProfile, InboundSsoAssignment, Membership, Policy]
