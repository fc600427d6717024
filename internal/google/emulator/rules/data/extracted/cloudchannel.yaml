types:
  ChannelPartnerRepricingConfig:
    - evidence: discovery accounts.channelPartnerLinks.channelPartnerRepricingConfigs.patch
      wholePatch: true
  CustomerRepricingConfig:
    - evidence: discovery accounts.customers.customerRepricingConfigs.patch
      wholePatch: true
