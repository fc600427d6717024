all:
  linkRoot: https://www.googleapis.com/
  warning: >-
    Google turns Deployment Manager off after 2027-06-30, and promises only its v2 API until then; its
    successor is Infrastructure Manager (config/v1)

types:
  Deployment:
    defaults: {createPolicy: CREATE} # Google's default adopts whatever exists
    update: {verb: PUT}
    staging: {argument: preview, field: update, cancel: cancelPreview}
    lastOperation: operation
    stable: [insertTime]
    unordered: [labels]
    unread: [credential]
