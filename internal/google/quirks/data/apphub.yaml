holdings:
  evidence: judgment model-labelled
  none: [Application, Service, ServiceProjectAttachment, Workload]
