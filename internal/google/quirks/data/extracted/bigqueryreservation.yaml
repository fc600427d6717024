types:
  Assignment:
    evidence: judgment model-labelled
    replace: [assignee, jobType]
  CapacityCommitment:
    evidence: discovery projects.locations.capacityCommitments.patch
    update: {paths: [plan, renewalPlan]}
    also:
      - evidence: terraform google_bigquery_capacity_commitment
        immutable: [slotCount]
versions:
  v1:
    types:
      Assignment:
        evidence: judgment model-labelled
        replace: [principal]
      CapacityCommitment:
        evidence: terraform google_bigquery_capacity_commitment
        immutable: [edition]
      Reservation:
        evidence: terraform google_bigquery_reservation
        immutable: [edition]
        sticky: [edition]
