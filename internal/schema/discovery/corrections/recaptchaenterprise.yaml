collections:
  projects.firewallpolicies: {name: Firewallpolicy}
