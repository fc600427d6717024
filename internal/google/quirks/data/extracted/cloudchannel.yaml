types:
  ChannelPartnerRepricingConfig:
    evidence: discovery accounts.channelPartnerLinks.channelPartnerRepricingConfigs.patch
    update: {whole: true}
  CustomerRepricingConfig:
    evidence: discovery accounts.customers.customerRepricingConfigs.patch
    update: {whole: true}
