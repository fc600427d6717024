version: 1
name: tenants
