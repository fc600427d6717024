types:
  BillingAccount:
    evidence: discovery billingAccounts.patch
    update: {paths: [displayName]}
