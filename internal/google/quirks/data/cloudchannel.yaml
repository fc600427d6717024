holdings:
  evidence: judgment model-labelled
  data: [ChannelPartnerLink, ChannelPartnerLinkCustomer, Customer, Entitlement]
  none: [ChannelPartnerRepricingConfig, CustomerRepricingConfig]
