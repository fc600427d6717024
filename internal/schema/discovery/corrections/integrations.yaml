collections:
  projects.locations.products.integrationtemplates.versions: {name: TemplatesVersion}
