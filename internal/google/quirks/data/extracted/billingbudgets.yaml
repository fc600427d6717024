types:
  Budget:
    evidence: terraform google_billing_budget
    unordered: [budgetFilter.projects, budgetFilter.resourceAncestors]
