types:
  Budget:
    evidence: terraform google_billing_budget
    exclusive: [[amount.lastPeriodAmount, amount.specifiedAmount]]
    unordered: [budgetFilter.projects, budgetFilter.resourceAncestors]
    update:
      deep: [budgetFilter.projects, budgetFilter.resourceAncestors, budgetFilter.labels, budgetFilter.calendarPeriod,
        budgetFilter.customPeriod, budgetFilter.services, budgetFilter.creditTypesTreatment, budgetFilter.creditTypes,
        budgetFilter.subaccounts, amount.specifiedAmount.currencyCode, amount.specifiedAmount.units, amount.specifiedAmount.nanos]
versions:
  v1:
    types:
      Budget:
        evidence: terraform google_billing_budget
        update:
          deep: [notificationsRule.pubsubTopic, notificationsRule.schemaVersion, notificationsRule.monitoringNotificationChannels,
            notificationsRule.disableDefaultIamRecipients, notificationsRule.enableProjectLevelRecipients]
