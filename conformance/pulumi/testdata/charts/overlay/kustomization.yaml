resources: [account.yaml]
namePrefix: built-
