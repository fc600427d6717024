holdings:
  evidence: judgment model-labelled
  data: [BillingAccount]
  none: [PushNotificationConfig]

types:
  # Without a billing account a project stops, and loses its data.
  ProjectBillingInfo: {evidence: judgment, forget: true}
