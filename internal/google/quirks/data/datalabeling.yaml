holdings:
  evidence: judgment model-labelled
  data: [Dataset, EvaluationJob, FeedbackMessage]
  none: [AnnotationSpecSet, Instruction]
