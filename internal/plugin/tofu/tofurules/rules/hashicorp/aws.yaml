version: 1
evidence: model-labelled from what the types are
holdings:
  none:
    - aws_*_policy_attachment
    - aws_autoscaling_policy
    - aws_cloudwatch_event_rule
    - aws_cloudwatch_event_target
    - aws_cloudwatch_metric_alarm
    - aws_iam_group_membership
    - aws_iam_group_policy
    - aws_iam_instance_profile
    - aws_iam_policy
    - aws_iam_role_policy
    - aws_iam_user_group_membership
    - aws_iam_user_policy
    - aws_internet_gateway
    - aws_kms_alias
    - aws_lambda_permission
    - aws_lb_listener
    - aws_lb_listener_rule
    - aws_lb_target_group
    - aws_lb_target_group_attachment
    - aws_network_acl_rule
    - aws_route
    - aws_route53_record
    - aws_route_table
    - aws_route_table_association
    - aws_s3_bucket_cors_configuration
    - aws_s3_bucket_policy
    - aws_s3_bucket_public_access_block
    - aws_security_group
    - aws_security_group_rule
    - aws_sns_topic_policy
    - aws_sns_topic_subscription
    - aws_sqs_queue_policy
    - aws_subnet
    - aws_vpc_security_group_*_rule
locators:
  region: [AWS_REGION, AWS_DEFAULT_REGION]
secrets: [access_key, secret_key, token]
importIds: # model-labelled from the forms of import that the provider takes
  aws_cloudwatch_log_group: "{name}"
  aws_db_instance: "{identifier}"
  aws_dynamodb_table: "{name}"
  aws_ecr_repository: "{name}"
  aws_eks_cluster: "{name}"
  aws_iam_group: "{name}"
  aws_iam_role: "{name}"
  aws_iam_user: "{name}"
  aws_lambda_function: "{function_name}"
  aws_s3_bucket: "{bucket}"
