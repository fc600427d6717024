types:
  Membership:
    evidence: terraform google_cloud_identity_group_membership
    missingWhen: [{status: 403, message: may not exist}]

holdings:
  evidence: judgment model-labelled
  data: [Device, Group]
  none: [AllowlistedDomain, InboundOidcSsoProfile, InboundSamlSsoProfile, InboundSsoAssignment, Membership, Policy]
