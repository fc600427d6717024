types:
  BillingAccountBucketLink:
    evidence: terraform google_logging_linked_dataset
    outputOnly: [bigqueryDataset]
  BillingAccountSavedQuery:
    evidence: terraform google_logging_saved_query
    exclusive: [[loggingQuery, opsAnalyticsQuery], [loggingQuery.summaryFieldEnd, loggingQuery.summaryFieldStart]]
  FolderBucketLink:
    evidence: terraform google_logging_linked_dataset
    outputOnly: [bigqueryDataset]
  FolderSavedQuery:
    evidence: terraform google_logging_saved_query
    exclusive: [[loggingQuery, opsAnalyticsQuery], [loggingQuery.summaryFieldEnd, loggingQuery.summaryFieldStart]]
  Link:
    evidence: terraform google_logging_linked_dataset
    outputOnly: [bigqueryDataset]
  Metric:
    evidence: terraform google_logging_metric
    immutable: ["metricDescriptor.labels[*].key", "metricDescriptor.labels[*].valueType"]
  OrganizationBucketLink:
    evidence: terraform google_logging_linked_dataset
    outputOnly: [bigqueryDataset]
  OrganizationSavedQuery:
    evidence: terraform google_logging_saved_query
    exclusive: [[loggingQuery, opsAnalyticsQuery], [loggingQuery.summaryFieldEnd, loggingQuery.summaryFieldStart]]
  SavedQuery:
    evidence: terraform google_logging_saved_query
    exclusive: [[loggingQuery, opsAnalyticsQuery], [loggingQuery.summaryFieldEnd, loggingQuery.summaryFieldStart]]
