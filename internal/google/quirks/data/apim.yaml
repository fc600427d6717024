holdings:
  evidence: judgment model-labelled
  data: [ObservationJob]
  none: [ObservationSource]
