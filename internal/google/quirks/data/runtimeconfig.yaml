holdings:
  evidence: judgment model-labelled
  data: [Config]
  none: [Variable, Waiter]
