holdings:
  evidence: judgment model-labelled
  data: [Subscription]
  none: [Application, SecurityGateway]
