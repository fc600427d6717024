holdings:
  evidence: judgment model-labelled
  data: [AndroidApp, IosApp, WebApp]
