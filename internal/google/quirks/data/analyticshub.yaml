holdings:
  evidence: judgment model-labelled
  data: [DataExchange, Listing]
  none: [QueryTemplate]
