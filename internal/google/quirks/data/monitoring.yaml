types:
  AlertPolicy:
    evidence: terraform google_monitoring_alert_policy
    limits: &oneAtATime {parent: 1}
    retry: &concurrent [{status: 409, message: too many concurrent edits}]
    fields:
      - {path: enabled, assumed: "true"}
      - {path: documentation.mimeType, assumed: text/markdown}
      - {path: "conditions[*].conditionThreshold.aggregations[*].crossSeriesReducer", assumed: REDUCE_NONE}
      - {path: "conditions[*].conditionThreshold.denominatorAggregations[*].crossSeriesReducer", assumed: REDUCE_NONE}
      - {path: "conditions[*].conditionAbsent.aggregations[*].crossSeriesReducer", assumed: REDUCE_NONE}
    also: [{evidence: judgment, listsWhole: true}, {evidence: judgment, unordered: [notificationChannels], bound: ["notificationChannels[*]"]}]
  NotificationChannel:
    evidence: terraform google_monitoring_notification_channel
    limits: *oneAtATime
    retry: *concurrent
    fields: [{path: enabled, assumed: "true"}]
    also: [{evidence: judgment, listsWhole: true}, {evidence: judgment, createOnly: [type]}]
  UptimeCheckConfig:
    evidence: terraform google_monitoring_uptime_check_config
    replace: [monitoredResource, resourceGroup, syntheticMonitor, checkerType, httpCheck.requestMethod]
    limits: *oneAtATime
    retry: *concurrent
    sticky: [checkerType, httpCheck.port]
    fields:
      - {path: httpCheck.requestMethod, assumed: GET}
      - {path: httpCheck.path, assumed: /}
      - {path: "contentMatchers[*].matcher", assumed: CONTAINS_STRING}
    also:
      - {evidence: judgment, listsWhole: true}
      - evidence: discovery
        unordered: [selectedRegions]
        unread: [httpCheck.authInfo.password]
        fields: [{path: period, assumed: 60s}]
      - {evidence: judgment, replaceWarning: "the new check has another id, so an alert that names the old one no longer fires"}
  Group: {evidence: terraform google_monitoring_group, limits: *oneAtATime, retry: *concurrent, bound: [parentName]}
  ServiceLevelObjective:
    evidence: terraform google_monitoring_slo
    limits: *oneAtATime
    unordered: [serviceLevelIndicator.basicSli.method, serviceLevelIndicator.basicSli.location, serviceLevelIndicator.basicSli.version]
  MetricDescriptor:
    evidence: terraform google_monitoring_metric_descriptor
    retry: *concurrent
    unordered: [labels]
    unread: [metadata, launchStage]
    fields: [{path: "labels[*].valueType", assumed: STRING}]
    also: [{evidence: judgment, confirmReads: 3, replaceWarning: the metric's history is lost}]

collections:
  projects.metricDescriptors: {evidence: judgment, id: body, idArg: type}

holdings:
  evidence: judgment model-labelled
  data: [MetricDescriptor]
  none: [MetricsScopeProject,
    AlertPolicy, Dashboard, Group, NotificationChannel, Service, ServiceLevelObjective, Snooze, UptimeCheckConfig]
