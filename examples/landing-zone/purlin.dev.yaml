version: 1
config:
  adminNetworks: [192.0.2.0/24]
  billingAccount: 000000-000000-000000
  domains: [example.com]
  firstKeyRotation: "2100-01-01T00:00:00Z"
  oncall: oncall@example.com
  parent: organizations/100000000000
  repository: YOUR_ORG/YOUR_REPOSITORY
  viewers: [platform@example.com]
