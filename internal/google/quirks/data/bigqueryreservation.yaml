holdings:
  evidence: judgment model-labelled
  data: [CapacityCommitment, Reservation]
  none: [Assignment,
    ReservationGroup]
