package main

import (
	"github.com/purlin-iac/purlin"

	logging "landing-zone/gen/google/logging/v2"
	monitoring "landing-zone/gen/google/monitoring/v3"
	storage "landing-zone/gen/google/storage/v1"
)

// declareAudit keeps the audit logs of every project in the folder.
func declareAudit(z *zone) {
	bucket := newBucket(z, "audit-logs")
	sink := purlin.Must(logging.NewFolderSink(z.ctx, "audit", &logging.FolderSinkArgs{
		FolderId:        z.folder,
		IncludeChildren: purlin.Bool(true),
		Destination:     purlin.Sprintf("storage.googleapis.com/%s", bucket.Name),
		Filter:          purlin.Config(z.ctx, "auditFilter", purlin.String(`log_id("cloudaudit.googleapis.com/activity")`)),
	}))
	purlin.Must(storage.NewBucketIamMember(z.ctx, "audit", &storage.BucketIamMemberArgs{
		Name:   bucket.Name,
		Role:   purlin.String("roles/storage.objectCreator"),
		Member: sink.WriterIdentity,
	}))
}

func newBucket(z *zone, name string) *storage.Bucket {
	return purlin.Must(storage.NewBucket(z.ctx, name, &storage.BucketArgs{
		Project:  z.app.id,
		Location: z.region,
		IamConfiguration: &storage.BucketIamConfigurationArgs{
			PublicAccessPrevention:   purlin.String("enforced"),
			UniformBucketLevelAccess: &storage.UniformBucketLevelAccessArgs{Enabled: purlin.Bool(true)},
		},
	}))
}

func declareAlerts(z *zone) {
	oncall := purlin.Must(monitoring.NewNotificationChannel(z.ctx, "oncall", &monitoring.NotificationChannelArgs{
		Project:     z.app.id,
		DisplayName: purlin.String("On call"),
		Type:        purlin.String("email"),
		Labels:      purlin.StringMap{"email_address": purlin.RequireConfig[purlin.String](z.ctx, "oncall")},
	}))
	z.oncall = oncall.Name
	declareAlert(z, "database-busy", "cloudsql_database", "cloudsql.googleapis.com/database/cpu/utilization",
		purlin.Config(z.ctx, "databaseCPULimit", purlin.Float(0.8)))
	declareAlert(z, "database-full", "cloudsql_database", "cloudsql.googleapis.com/database/disk/utilization", 0.9)
}

// declareAlert tells whoever is on call of a metric that stays over a limit for five minutes.
func declareAlert(z *zone, name, resource, metric purlin.String, limit purlin.Float) {
	purlin.Must(monitoring.NewAlertPolicy(z.ctx, string(name), &monitoring.AlertPolicyArgs{
		Project:              z.app.id,
		DisplayName:          name,
		Combiner:             monitoring.AlertPolicyCombinerOr,
		NotificationChannels: purlin.StringList{z.oncall},
		Conditions: monitoring.ConditionList{{
			DisplayName: name,
			ConditionThreshold: &monitoring.MetricThresholdArgs{
				Filter:         purlin.Sprintf("resource.type = %q AND metric.type = %q", resource, metric),
				Comparison:     monitoring.MetricThresholdComparisonGt,
				ThresholdValue: limit,
				Duration:       purlin.String("300s"),
			},
		}},
	}))
}
