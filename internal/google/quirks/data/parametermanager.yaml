all: {evidence: discovery its list of endpoints, regionalHost: "parametermanager.{region}.rep"}

holdings:
  evidence: judgment model-labelled
  data: [Parameter]
  none: [Template, TemplateVersion, Version]
