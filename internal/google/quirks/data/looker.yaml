holdings:
  evidence: judgment model-labelled
  data: [Backup, Instance]
