collections:
  projects.locations.products.integrationtemplates.versions: {evidence: judgment, name: TemplatesVersion}

holdings:
  evidence: judgment model-labelled
  data: [ProductVersion, TemplatesVersion, Version]
  none: [AuthConfig, Certificate, ProductAuthConfig, ProductCertificate, ProductSfdcChannel, ProductSfdcInstance, SfdcChannel,
    SfdcInstance]
