types:
  Budget:
    - evidence: terraform google_billing_budget
      exclusive: [[amount.lastPeriodAmount, amount.specifiedAmount]]
