types:
  AlertPolicy:
    evidence: terraform google_monitoring_alert_policy
    outputOnly: [creationRecord]
  Dashboard:
    evidence: discovery projects.dashboards.patch
    update: {whole: true}
  MetricDescriptor:
    evidence: terraform google_monitoring_metric_descriptor
    replace: [metricKind, valueType, labels]
    setters:
      - method: create
        sets:
          - {path: description, as: description}
          - {path: displayName, as: displayName}
          - {path: unit, as: unit}
          - {path: metadata, as: metadata}
          - {path: launchStage, as: launchStage}
          - {path: type, as: type}
          - {path: metricKind, as: metricKind}
          - {path: valueType, as: valueType}
          - {path: labels, as: labels}
  NotificationChannel:
    evidence: terraform google_monitoring_notification_channel
    outputOnly: [verificationStatus]
    also:
      - evidence: discovery NotificationChannel.labels
        conventions: {freeLabels: []}
  Service:
    evidence: terraform google_monitoring_service
    immutable: [basicService.serviceLabels]
  ServiceLevelObjective:
    evidence: terraform google_monitoring_slo
    exclusive: [[calendarPeriod, rollingPeriod]]
    unordered: [serviceLevelIndicator.windowsBased.goodTotalRatioThreshold.basicSliPerformance.method,
      serviceLevelIndicator.windowsBased.goodTotalRatioThreshold.basicSliPerformance.location,
      serviceLevelIndicator.windowsBased.goodTotalRatioThreshold.basicSliPerformance.version]
    update:
      deep: [serviceLevelIndicator.requestBased.goodTotalRatio.badServiceFilter,
        serviceLevelIndicator.requestBased.goodTotalRatio.goodServiceFilter,
        serviceLevelIndicator.requestBased.goodTotalRatio.totalServiceFilter, serviceLevelIndicator.requestBased.distributionCut.range,
        serviceLevelIndicator.requestBased.distributionCut.distributionFilter, serviceLevelIndicator.windowsBased.windowPeriod,
        serviceLevelIndicator.windowsBased.goodBadMetricFilter, serviceLevelIndicator.windowsBased.goodTotalRatioThreshold.threshold,
        serviceLevelIndicator.windowsBased.goodTotalRatioThreshold.performance.goodTotalRatio.badServiceFilter,
        serviceLevelIndicator.windowsBased.goodTotalRatioThreshold.performance.goodTotalRatio.goodServiceFilter,
        serviceLevelIndicator.windowsBased.goodTotalRatioThreshold.performance.goodTotalRatio.totalServiceFilter,
        serviceLevelIndicator.windowsBased.goodTotalRatioThreshold.performance.distributionCut.range,
        serviceLevelIndicator.windowsBased.goodTotalRatioThreshold.performance.distributionCut.distributionFilter,
        serviceLevelIndicator.windowsBased.goodTotalRatioThreshold.basicSliPerformance,
        serviceLevelIndicator.windowsBased.metricMeanInRange.timeSeries, serviceLevelIndicator.windowsBased.metricMeanInRange.range,
        serviceLevelIndicator.windowsBased.metricSumInRange.timeSeries, serviceLevelIndicator.windowsBased.metricSumInRange.range]
  Snooze:
    evidence: discovery projects.snoozes.patch
    update: {paths: [interval.endTime, interval.startTime, displayName]}
  UptimeCheckConfig:
    evidence: terraform google_monitoring_uptime_check_config
    exclusive: [[monitoredResource, resourceGroup, syntheticMonitor]]
