// Command older is a program on version 3 of Pulumi's Kubernetes SDK.
package main

import (
	corev1 "github.com/pulumi/pulumi-kubernetes/sdk/v3/go/kubernetes/core/v1"
	metav1 "github.com/pulumi/pulumi-kubernetes/sdk/v3/go/kubernetes/meta/v1"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/config"
)

func main() {
	pulumi.Run(func(ctx *pulumi.Context) error {
		settings, err := corev1.NewConfigMap(ctx, "settings", &corev1.ConfigMapArgs{
			Data: pulumi.StringMap{"release": pulumi.String(config.Require(ctx, "release"))},
		})
		if err != nil {
			return err
		}
		ctx.Export("settings", settings.Metadata.Name())
		_, err = corev1.NewConfigMapPatch(ctx, "pointer", &corev1.ConfigMapPatchArgs{
			Metadata: &metav1.ObjectMetaPatchArgs{Name: pulumi.String("pointer")},
			Data:     pulumi.StringMap{"current": settings.Metadata.Name().Elem()},
		})
		return err
	})
}
