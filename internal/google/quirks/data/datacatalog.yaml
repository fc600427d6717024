holdings:
  evidence: judgment model-labelled
  data: [PolicyTag, Taxonomy]
