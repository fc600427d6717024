types:
  Dashboard:
    - evidence: discovery projects.dashboards.patch
      wholePatch: true
  MetricDescriptor:
    - evidence: terraform google_monitoring_metric_descriptor
      immutable: [metricKind, valueType]
      upsert: true
  Service:
    - evidence: terraform google_monitoring_service
      immutable: [basicService.serviceLabels]
  ServiceLevelObjective:
    - evidence: terraform google_monitoring_slo
      exclusive: [[calendarPeriod, rollingPeriod]]
  Snooze:
    - evidence: discovery projects.snoozes.patch
      maskPaths: [displayName, interval.endTime, interval.startTime]
  UptimeCheckConfig:
    - evidence: terraform google_monitoring_uptime_check_config
      exclusive: [[monitoredResource, resourceGroup, syntheticMonitor]]
      immutable: [checkerType, httpCheck.requestMethod, resourceGroup, monitoredResource, syntheticMonitor]
