holdings:
  evidence: judgment model-labelled
  none: [ProducerOverride, ProducerQuotaPolicy]
