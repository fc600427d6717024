all: {evidence: terraform google_assured_workloads_workload, regionalHost: "{region}-assuredworkloads"}

holdings:
  evidence: judgment model-labelled
  data: [Workload]
