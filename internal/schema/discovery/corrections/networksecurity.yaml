collections:
  organizations.locations.firewallEndpoints: {name: FirewallEndpoint}
  organizations.locations.securityProfileGroups: {name: SecurityProfileGroup}
  organizations.locations.securityProfiles: {name: SecurityProfile}
