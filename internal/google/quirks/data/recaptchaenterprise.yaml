collections:
  projects.firewallpolicies: {evidence: judgment, name: Firewallpolicy}

holdings:
  evidence: judgment model-labelled
  data: [Key]
  none: [Firewallpolicy]
