types:
  ServiceAccount:
    idSuffix: "@{project}.iam.gserviceaccount.com"
