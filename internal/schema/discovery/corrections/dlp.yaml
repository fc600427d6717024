collections:
  organizations.locations.deidentifyTemplates: {name: OrganizationsDeidentifyTemplate}
