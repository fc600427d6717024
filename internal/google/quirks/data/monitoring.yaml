collections:
  projects.metricDescriptors: {evidence: judgment, id: body, idArg: type}

holdings:
  evidence: judgment model-labelled
  data: [MetricDescriptor]
  none: [AlertPolicy, Dashboard, Group, NotificationChannel, Service, ServiceLevelObjective, Snooze, UptimeCheckConfig]
