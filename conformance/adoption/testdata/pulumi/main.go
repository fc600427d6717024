// Command shop is the Pulumi program whose stack ../export.json holds.
package main

import (
	compute "github.com/pulumi/pulumi-google-native/sdk/go/google/compute/alpha"
	computebeta "github.com/pulumi/pulumi-google-native/sdk/go/google/compute/beta"
	"github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes"
	corev1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/core/v1"
	metav1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/meta/v1"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/config"
)

func must[T any](resource T, err error) T {
	if err != nil {
		panic(err)
	}
	return resource
}

func main() {
	pulumi.Run(func(ctx *pulumi.Context) error {
		token, size := config.RequireSecret(ctx, "token"), pulumi.String(config.Require(ctx, "size"))
		capacity := must(compute.NewReservation(ctx, "capacity", &compute.ReservationArgs{
			Zone: pulumi.String("us-central1-a"),
			SpecificReservation: &compute.AllocationSpecificSKUReservationArgs{
				Count:              size,
				InstanceProperties: &compute.AllocationSpecificSKUAllocationReservedInstancePropertiesArgs{MachineType: pulumi.String("n2-standard-4")},
			},
		}, pulumi.Protect(true)))
		tenant := must(computebeta.NewNodeTemplate(ctx, "tenant", &computebeta.NodeTemplateArgs{
			Name: pulumi.String("tenant"), Region: pulumi.String("us-central1"), NodeType: pulumi.String("n2-node-80-640"),
		}, pulumi.RetainOnDelete(true)))

		site := &struct{ pulumi.ResourceState }{}
		if err := ctx.RegisterComponentResource("shop:web:Site", "site", site); err != nil {
			return err
		}
		namespace := pulumi.String("shop")
		pages := must(corev1.NewConfigMap(ctx, "pages", &corev1.ConfigMapArgs{
			Metadata: &metav1.ObjectMetaArgs{Namespace: namespace},
			Data:     pulumi.StringMap{"reservation": capacity.Name},
		}, pulumi.Parent(site)))
		must(corev1.NewSecret(ctx, "api", &corev1.SecretArgs{
			Metadata:   &metav1.ObjectMetaArgs{Name: pulumi.String("api"), Namespace: namespace},
			StringData: pulumi.StringMap{"token": token},
		}, pulumi.Parent(site)))
		must(corev1.NewConfigMapPatch(ctx, "listing", &corev1.ConfigMapPatchArgs{
			Metadata: &metav1.ObjectMetaPatchArgs{Name: pulumi.String("directory"), Namespace: namespace},
			Data:     pulumi.StringMap{"template": tenant.SelfLink, "size": size},
		}))
		clientSide := must(kubernetes.NewProvider(ctx, "client-side", &kubernetes.ProviderArgs{Namespace: namespace, EnableServerSideApply: pulumi.Bool(false)}))
		must(corev1.NewService(ctx, "front", &corev1.ServiceArgs{
			Metadata: &metav1.ObjectMetaArgs{
				Labels: pulumi.StringMap{"size": size}, Annotations: pulumi.StringMap{"pulumi.com/skipAwait": pulumi.String("true")},
			},
			Spec: &corev1.ServiceSpecArgs{Ports: corev1.ServicePortArray{&corev1.ServicePortArgs{Port: pulumi.Int(80)}}},
		}, pulumi.Provider(clientSide)))
		ctx.Export("pages", pages.Metadata.Name())
		ctx.Export("token", token)
		return nil
	})
}
