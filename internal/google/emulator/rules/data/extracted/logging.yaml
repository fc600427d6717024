types:
  BillingAccountSavedQuery:
    - evidence: terraform google_logging_saved_query
      exclusive: [[loggingQuery, opsAnalyticsQuery], [loggingQuery.summaryFieldEnd, loggingQuery.summaryFieldStart]]
  FolderSavedQuery:
    - evidence: terraform google_logging_saved_query
      exclusive: [[loggingQuery, opsAnalyticsQuery], [loggingQuery.summaryFieldEnd, loggingQuery.summaryFieldStart]]
  OrganizationSavedQuery:
    - evidence: terraform google_logging_saved_query
      exclusive: [[loggingQuery, opsAnalyticsQuery], [loggingQuery.summaryFieldEnd, loggingQuery.summaryFieldStart]]
  SavedQuery:
    - evidence: terraform google_logging_saved_query
      exclusive: [[loggingQuery, opsAnalyticsQuery], [loggingQuery.summaryFieldEnd, loggingQuery.summaryFieldStart]]
