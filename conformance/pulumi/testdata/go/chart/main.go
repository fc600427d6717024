// A chart whose values are not known until another resource has been made.
package main

import (
	corev1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/core/v1"
	helmv4 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/helm/v4"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/config"
)

func main() {
	pulumi.Run(func(ctx *pulumi.Context) error {
		account, err := corev1.NewServiceAccount(ctx, config.Require(ctx, "account"), nil)
		if err != nil {
			return err
		}
		chart, err := helmv4.NewChart(ctx, "app", &helmv4.ChartArgs{
			Chart: pulumi.String("../shop"), SkipAwait: pulumi.Bool(true),
			Values: pulumi.Map{"color": pulumi.String("red"), "password": account.Metadata.Uid()},
		})
		if err != nil {
			return err
		}
		ctx.Export("count", chart.Resources.ApplyT(func(all []any) int { return len(all) }))
		return nil
	})
}
