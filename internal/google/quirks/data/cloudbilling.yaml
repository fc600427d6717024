holdings:
  evidence: judgment model-labelled
  data: [BillingAccount]
  none: [PushNotificationConfig]
