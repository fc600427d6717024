version: "0"
cache:
  enabled: false
