types:
  AlertPolicy:
    evidence: terraform google_monitoring_alert_policy
    limits: {parent: 1}
    outputOnly: [creationRecord]
  Dashboard:
    evidence: discovery projects.dashboards.patch
    update: {whole: true}
  Group:
    evidence: terraform google_monitoring_group
    limits: {parent: 1}
  MetricDescriptor:
    evidence: terraform google_monitoring_metric_descriptor
    unordered: [labels]
    unread: [metadata]
  NotificationChannel:
    evidence: terraform google_monitoring_notification_channel
    limits: {parent: 1}
    outputOnly: [verificationStatus]
    also:
      - evidence: discovery NotificationChannel.labels
        conventions: {freeLabels: []}
  Service:
    evidence: terraform google_monitoring_service
    immutable: [basicService.serviceLabels]
  ServiceLevelObjective:
    evidence: terraform google_monitoring_slo
    limits: {parent: 1}
    unordered: [serviceLevelIndicator.basicSli.method, serviceLevelIndicator.basicSli.location, serviceLevelIndicator.basicSli.version,
      serviceLevelIndicator.windowsBased.goodTotalRatioThreshold.basicSliPerformance.method,
      serviceLevelIndicator.windowsBased.goodTotalRatioThreshold.basicSliPerformance.location,
      serviceLevelIndicator.windowsBased.goodTotalRatioThreshold.basicSliPerformance.version]
  Snooze:
    evidence: discovery projects.snoozes.patch
    update: {paths: [interval.endTime, interval.startTime, displayName]}
  UptimeCheckConfig:
    evidence: terraform google_monitoring_uptime_check_config
    immutable: [checkerType, httpCheck.requestMethod, resourceGroup, monitoredResource, syntheticMonitor]
    limits: {parent: 1}
    sticky: [checkerType]
