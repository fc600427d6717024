types:
  BillingAccount:
    - evidence: discovery billingAccounts.patch
      maskPaths: [displayName]
