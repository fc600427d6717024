holdings:
  evidence: judgment model-labelled
  data: [Execution, History, PerfSampleSeries, Step]
