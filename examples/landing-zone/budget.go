package main

import (
	"github.com/purlin-iac/purlin"

	billingbudgets "landing-zone/gen/google/billingbudgets/v1"
	cloudfunctions "landing-zone/gen/google/cloudfunctions/v2"
	pubsub "landing-zone/gen/google/pubsub/v1"
	storage "landing-zone/gen/google/storage/v1"
)

// declareBudget declares a monthly budget for the folder. Its notices go to whoever is on call, and to a function.
// A budget is in no project, so its API must be on in the one that Purlin's calls count against: google:quotaProject.
func declareBudget(z *zone) {
	notices := purlin.Must(pubsub.NewTopic(z.ctx, "budget", &pubsub.TopicArgs{Project: z.app.id}))
	purlin.Must(billingbudgets.NewBudget(z.ctx, "platform", &billingbudgets.BudgetArgs{
		BillingAccountId: z.billingAccount,
		DisplayName:      purlin.String("Platform"),
		BudgetFilter:     &billingbudgets.FilterArgs{ResourceAncestors: purlin.StringList{z.folder}},
		Amount: &billingbudgets.BudgetAmountArgs{
			SpecifiedAmount: &billingbudgets.GoogleTypeMoneyArgs{Units: purlin.Config(z.ctx, "budget", purlin.Int(2000))},
		},
		ThresholdRules: billingbudgets.ThresholdRuleList{
			{ThresholdPercent: purlin.Float(0.8)},
			{ThresholdPercent: purlin.Float(1)},
		},
		NotificationsRule: &billingbudgets.NotificationsRuleArgs{
			MonitoringNotificationChannels: purlin.StringList{z.oncall},
			PubsubTopic:                    notices.Name,
			SchemaVersion:                  purlin.String("1.0"),
		},
	}))
	declareFunction(z, notices)
}

// declareFunction deploys the folder function. A change there makes a new generation of the object, and so a new build.
func declareFunction(z *zone, trigger *pubsub.Topic) {
	bucket := newBucket(z, "function-source")
	source := purlin.Must(storage.NewBucketObject(z.ctx, "on-budget", &storage.BucketObjectArgs{
		Bucket:       bucket.Name,
		Name:         purlin.String("on-budget.zip"),
		ContentBytes: purlin.Zip(z.functionSource),
	}))
	builder := z.app.newAccount("builder", "cloudbuild.builds.builder")
	runner := z.app.newAccount("on-budget", "run.invoker")
	purlin.Must(cloudfunctions.NewFunction(z.ctx, "on-budget", &cloudfunctions.FunctionArgs{
		Project:  z.app.id,
		Location: z.region,
		BuildConfig: &cloudfunctions.BuildConfigArgs{
			Runtime:        purlin.String("python313"),
			EntryPoint:     purlin.String("on_budget"),
			ServiceAccount: builder.Name,
			Source: &cloudfunctions.SourceArgs{
				StorageSource: &cloudfunctions.StorageSourceArgs{Bucket: bucket.Name, Object: source.Name, Generation: source.Generation},
			},
		},
		ServiceConfig: &cloudfunctions.ServiceConfigArgs{ServiceAccountEmail: runner.Email},
		EventTrigger: &cloudfunctions.EventTriggerArgs{
			EventType:           purlin.String("google.cloud.pubsub.topic.v1.messagePublished"),
			PubsubTopic:         trigger.Name,
			ServiceAccountEmail: runner.Email,
		},
	}, purlin.DependsOn(builder.grants...), purlin.DependsOn(runner.grants...),
		purlin.DependsOn(z.app.services["artifactregistry"], z.app.services["cloudbuild"], z.app.services["eventarc"], z.app.services["run"])))
}
